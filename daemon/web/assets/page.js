"use strict";
// Everything works without this file; it adds shortcuts, the theme switch and small comforts.

const root = document.documentElement;
const all = (selector) => [...document.querySelectorAll(selector)];
const shown = (element) => element.getClientRects().length > 0;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

function switchTheme() {
  const systemDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : systemDark;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
}

function moveInList(step) {
  const rows = all("[data-row]");
  const next = rows.indexOf(document.activeElement) + step;
  rows[Math.min(Math.max(next, 0), rows.length - 1)]?.focus();
}

let afterG = false;
addEventListener("keydown", (event) => {
  const field = event.target.closest("input, textarea, select");
  if (field?.form && event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    field.form.requestSubmit();
    return;
  }
  if (field && event.key === "Escape") field.blur();
  if (field || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector(":popover-open")) return;

  const key = afterG ? `g ${event.key}` : event.key;
  afterG = key === "g";
  const control = all("[data-key]").find((each) => each.dataset.key === key && shown(each));
  if (control) {
    event.preventDefault();
    // A held key must not go on to decide tasks that nobody has read.
    if (event.repeat) return;
    if (control.matches("input")) control.select();
    else control.click();
  } else if (key === "j" || key === "k") {
    moveInList(key === "j" ? 1 : -1);
  }
});

addEventListener("click", (event) => {
  if (event.target.closest("[data-switch-theme]")) switchTheme();
});

addEventListener("DOMContentLoaded", () => {
  document.querySelector("form[data-submit-at-once]")?.submit();
  for (const listing of all(".listing")) {
    const line = listing.querySelector(".contradiction, .suspect, .cited, .removed, .added");
    if (line) listing.scrollTop = line.offsetTop - listing.clientHeight / 3;
  }
});
