import type { Vector2 } from 'three';

export function shape<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A line through some pixels, which breaks at each that is null. */
export function trace(pixels: readonly (Vector2 | null)[]): string {
  return pixels
    .map((pixel, at) => (pixel ? `${pixels[at - 1] ? 'L' : 'M'}${pixel.x.toFixed(1)} ${pixel.y.toFixed(1)}` : ''))
    .join('');
}

export function disc(centre: Vector2 | null, radius: number): string {
  const half = (way: number): string => `a${radius} ${radius} 0 1 0 ${2 * way * radius} 0`;
  return centre ? `M${(centre.x - radius).toFixed(1)} ${centre.y.toFixed(1)}${half(1)}${half(-1)}` : '';
}

export function setPath(path: SVGPathElement, d: string): void {
  if (path.getAttribute('d') !== d) path.setAttribute('d', d);
}
