// Elements are only ever built from nodes and text, so no name can become markup.

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

export const h = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const s = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const fill = (element, ...children) => element.replaceChildren(...nodes(children));

/** Like `fill`, but children that stay are not touched: moving one would lose a click on it. */
export function update(element, ...children) {
  const wanted = nodes(children);
  for (const child of [...element.childNodes]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, place) => {
    if (element.childNodes[place] !== child)
      element.insertBefore(child, element.childNodes[place] ?? null);
  });
}

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export const at = ([x, y], ...children) => s("g", { transform: `translate(${x} ${y})` }, children);

export const percent = (share) => `${Math.round(100 * share)}%`;

/** Add an element that is removed when its CSS animation ends. */
export function flash(parent, element) {
  element.addEventListener("animationend", () => element.remove());
  parent.append(element);
}

/** `choices` are [value, text] pairs. */
export function select(attributes, choices, chosen, change) {
  return h(
    "select",
    { ...attributes, onchange: (event) => change(choices[event.target.selectedIndex][0]) },
    choices.map(([value, text]) =>
      h("option", { value: value ?? "", selected: value === chosen }, text),
    ),
  );
}

export function toggle(text, on, change) {
  const box = h("input", { type: "checkbox", checked: on, onchange: () => change(box.checked) });
  return h("label", { class: "toggle" }, box, h("span", null, text));
}

/**
 * A button that asks for a file. `open` gets its `name`, and `current()` for the file as it is on
 * the disk by then. Chromium needs a handle for that: it will not read an input's file once changed.
 */
export function fileButton(content, accept, open, attributes) {
  const input = h("input", { type: "file", accept, hidden: true });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (file) await open({ name: file.name, current: async () => file });
    input.value = "";
  });
  async function onclick() {
    if (!window.showOpenFilePicker) return input.click();
    const types = [{ accept: { "application/yaml": accept.split(",") } }];
    const [handle] = await showOpenFilePicker({ types }).catch(() => []);
    if (handle) await open({ name: handle.name, current: () => handle.getFile() });
  }
  return [h("button", { ...attributes, type: "button", onclick }, content), input];
}
