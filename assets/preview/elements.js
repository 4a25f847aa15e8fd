// Everything that the server sends is set as text, never as markup.
export const element = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function setText(id, text) {
  // Setting the same text again would make a screen reader repeat it, and drop a selection.
  if (element(id).textContent !== text) element(id).textContent = text;
}

const shown = new Map();

// Makes a list's elements again only if its items have changed, so that it keeps its focus and does not flicker.
export function setList(id, items, makeItem) {
  if (shown.get(id) === JSON.stringify(items)) return;
  shown.set(id, JSON.stringify(items));
  element(id).replaceChildren(...items.map(makeItem));
}
