from support.outlines import described


def test_definitions():
    source = """
    export const fire = async (cone: number, { slow, hold = 1 }: Options, log?: Log, ...more) => {
      const local = 1;
    };
    const { left, right: other } = pair;
    export const MODES = ["fast", "slow"] as const;
    type Glaze = "matte" | "gloss";
    export interface Shelf extends Base<Pot> { depth?: number; load(pot: Pot): void }
    enum Cone { Low, High = 10 }
    export default abstract class Kiln extends Oven<Pot> implements Hot {
      static size = 1;
      cool = () => 1;
      constructor(private door: Door, lid: Lid) { this.heat = 0; }
      abstract vent(): void;
    }
    namespace Shop.Back { export function sweep(a: string): void; export function sweep() {} }
    const Settings = z.object({ level: z.enum(["low", "high"]) }).strict();
    describe("kiln", () => { const hidden = 1; });
    """
    assert described("a.ts", source) == [
        "function fire(cone, slow, hold=1, *, log=undefined, *more)",
        "value left",
        "value other",
        'value MODES = ["fast", "slow"]',
        'variant MODES.fast = "fast"',
        'variant MODES.slow = "slow"',
        'type Glaze = "matte" | "gloss"',
        'variant Glaze.matte = "matte"',
        'variant Glaze.gloss = "gloss"',
        "class Shelf < Base",
        "field Shelf.depth",
        "function Shelf.load(pot)",
        "enum Cone",
        "variant Cone.Low",
        "variant Cone.High = 10",
        "class Kiln < Oven, Hot",
        "field Kiln.size = 1",
        "function Kiln.cool()",
        "function Kiln.constructor(door, lid)",
        "field Kiln.door",
        "field Kiln.heat = 0",
        "function Kiln.vent()",
        "module Shop.Back",
        "function Shop.Back.sweep(a)",
        "function Shop.Back.sweep()",
        'value Settings = z.object({ level: z.enum(["low", "high"]) }).strict()',
        'field Settings.level = z.enum(["low", "high"])',
        'variant Settings.level.low = "low"',
        'variant Settings.level.high = "high"',
    ]


def test_commonjs_and_jsx():
    source = """
    const { join } = require("path");
    class Kiln extends Oven { size = 1 }
    Kiln.prototype.vent = function (wide) {};
    exports.View = props => <p>it's hot</p>;
    module.exports = { cool(slowly) {} };
    """
    assert described("a.js", source) == [
        "class Kiln < Oven",
        "field Kiln.size = 1",
        "function Kiln.vent(wide)",
        "function View(props)",
        "function cool(slowly)",
    ]


def test_tsx():
    source = """
    export function View({ title }: Props) { return <h1>{title}</h1>; }
    """
    assert described("a.tsx", source) == [
        "function View(title, *)",
    ]
