export const $ = (id) => document.getElementById(id);

/** An element. Strings among its children become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child));
  return node;
}

/** Gives `parent` these children. Those that it has already stay, and so keep their focus and stay quiet. */
export function fill(parent, ...children) {
  const old = [...parent.childNodes];
  const wanted = children.filter((child) => child).map((child) => {
    const node = typeof child === "string" ? new Text(child) : child;
    const same = old.findIndex((other) => other.isEqualNode(node));
    return same < 0 ? node : old.splice(same, 1)[0];
  });
  for (const node of old) node.remove();
  wanted.forEach((node, at) => parent.childNodes[at] === node || parent.insertBefore(node, parent.childNodes[at]));
}

export const options = (labels, values = [...labels.keys()]) =>
  labels.map((label, at) => element("option", { value: values[at] }, label));

/** Browsers offer the clipboard API only over HTTPS or loopback, so a phone needs the older way. */
export async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const focused = document.activeElement;
  const box = (document.querySelector("dialog[open]") ?? document.body).appendChild(element("textarea", { class: "unseen", readonly: "" }, text));
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  focused.focus();
  if (!copied) throw new Error("This browser does not let the page copy.");
}
