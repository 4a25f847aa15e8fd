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

// Makes an element again only if its item has changed, so that the list keeps its focus and does not flicker.
export function setList(id, items, makeItem) {
  const list = element(id);
  const before = shown.get(id) ?? [];
  const now = items.map((item) => JSON.stringify(item));
  shown.set(id, now);
  while (list.children.length > items.length) list.lastElementChild.remove();
  items.forEach((item, index) => {
    if (index >= before.length) list.append(makeItem(item, index));
    else if (now[index] !== before[index]) list.children[index].replaceWith(makeItem(item, index));
  });
}
