import { ICONS } from '../theme.ts';

/** Strings become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Element[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  setAttributes(made, attributes);
  made.append(...children);
  return made;
}

/** Null removes one. */
export function setAttributes(target: Element, attributes: Record<string, string | number | boolean | null>): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) target.removeAttribute(name);
    else if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
  }
}

/** Leaves text that is the same alone, so that a selection in it lasts. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Text that takes its direction from its first letter. */
export function words(className: string = 'words'): HTMLElement {
  return element('bdi', { class: className });
}

export function icon(name: keyof typeof ICONS): SVGElement {
  const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  setAttributes(svg, { viewBox: '0 0 20 20', 'aria-hidden': true, class: name });
  path.setAttribute('d', ICONS[name]);
  svg.append(path);
  return svg;
}

/** Gives `parent` these children, and moves only those that are out of order. */
export function arrange(parent: Element, children: readonly Element[]): void {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

export function focusedIn(target: Element): HTMLElement | null {
  const { activeElement } = target.getRootNode() as ShadowRoot;
  return activeElement instanceof HTMLElement && target.contains(activeElement) ? activeElement : null;
}
