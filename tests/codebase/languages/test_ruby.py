from support.outlines import described


def test_definitions():
    source = """
    module Shop
      class Back::Kiln < Ovens::Base
        include Hot
        LIMIT = 3
        Load = Data.define(:pots) do
          def heavy? = true
        end
        attr_reader :size, :heat
        has_many :shelves, through: :racks
        scope :cold, -> { where(heat: 0) }
        delegate :name, to: :owner
        enum :glaze, { matte: "m", gloss: "g" }, prefix: true
        enum cone: %i[low high]
        class << self
          def fire(cone, hold = 1, *more, slow:, **options, &block); end
        end
        private def vent; end
        alias air vent
      end
    end
    """
    assert described("a.rb", source) == [
        "module Shop",
        "class Shop.Back.Kiln < Base, Hot",
        "value Shop.Back.Kiln.LIMIT = 3",
        "class Shop.Back.Kiln.Load",
        "field Shop.Back.Kiln.Load.pots",
        "function Shop.Back.Kiln.Load.heavy?()",
        "field Shop.Back.Kiln.size",
        "field Shop.Back.Kiln.heat",
        "field Shop.Back.Kiln.shelves",
        "field Shop.Back.Kiln.cold",
        "field Shop.Back.Kiln.name",
        "enum Shop.Back.Kiln.glaze",
        'variant Shop.Back.Kiln.glaze.matte = "m"',
        'variant Shop.Back.Kiln.glaze.gloss = "g"',
        "enum Shop.Back.Kiln.cone",
        "variant Shop.Back.Kiln.cone.low",
        "variant Shop.Back.Kiln.cone.high",
        "function Shop.Back.Kiln.fire(cone, hold=1, *more, slow, *options)",
        "function Shop.Back.Kiln.vent()",
        "field Shop.Back.Kiln.air",
    ]
