// How HTML, ARIA and customary class names map to the roles of a screen.

/** @param {Record<string, string>} groups a role, and the words that stand for it */
const byWord = (groups) => new Map(Object.entries(groups).flatMap(([role, words]) => words.split(" ").map((word) => [word, role])));

export const ariaRoles = byWord({
  button: "button",
  link: "link",
  field: "textbox searchbox spinbutton",
  checkbox: "checkbox menuitemcheckbox",
  switch: "switch",
  radio: "radio menuitemradio",
  select: "combobox",
  option: "option menuitem treeitem",
  slider: "slider",
  tab: "tab",
  list: "list listbox menu table grid tree feed",
  row: "listitem row",
  dialog: "dialog alertdialog",
  progress: "progressbar meter",
  heading: "heading",
  image: "img image",
});

export const tagRoles = byWord({
  button: "button summary",
  field: "textarea",
  select: "select",
  list: "ul ol menu table",
  row: "li tr",
  dialog: "dialog",
  progress: "progress meter",
  heading: "h1 h2 h3 h4 h5 h6",
  image: "img svg canvas video",
});

export const inputRoles = byWord({ button: "button submit reset image", checkbox: "checkbox", radio: "radio", slider: "range" });

export const controlRoles = new Set("button link field checkbox switch radio select option slider tab".split(" "));
export const checkableRoles = new Set(["checkbox", "switch", "radio"]);
export const namedByContent = new Set("button link checkbox switch radio option tab heading toast".split(" "));
export const landmarkTags = new Set("nav main header footer aside form section article fieldset td th iframe frame".split(" "));
export const unreadTags = new Set("script style template noscript head link meta title defs datalist".split(" "));
export const leafTags = new Set("input textarea select img video audio progress meter iframe frame".split(" "));
export const testIdAttributes = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

export const dialogClass = /(^|[\s_-])(modal|dialog|popup|(action|bottom)-sheet)(\s|$)/i;
export const toastClass = /(^|[\s_-])(toast|snackbar)(\s|$)/i;
export const spinnerClass = /spin|loader|loading|skeleton/i;
export const switchClass = /switch/i;
export const selectedClass = /(^|\s)((is-)?current|((?!(bg|text|border|has|not?|non|in|un)-)[\w-]+-)?(active|selected))(\s|$)/;
export const disabledClass = /(^|\s|--)(is-)?disabled(\s|$)/;
export const backdropClass = /backdrop|scrim/i;
// An icon font's class names the font and then the glyph: "bi bi-trash".
export const iconClass = /(^|\s)((glyph)?icon-|fa-|(\w{2,4}) \4-)/;
