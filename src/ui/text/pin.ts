import { invalid } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { Surface } from '../../input/surface.ts';
import type { Watched } from '../../picking/pixels.ts';
import { checkOptions } from '../../picking/scope.ts';
import { toScreen } from '../../picking/screen.ts';

/**
 * Keeps an element's top left corner on a node, through its `position`, `left`, `top` and `visibility`. It is hidden
 * while the node is out of view or destroyed. Returns a function that lets go.
 */
export function pinElement(
  engine: Watched,
  element: HTMLElement,
  node: Node,
  options: { occlusion?: boolean } = {},
): () => void {
  checkOptions('pin options', options, ['occlusion']);
  if (!element?.style) throw invalid('element', 'an HTML element', element);
  engine.world.checkOwn(node, 'node');
  const { style } = element;
  Object.assign(style, { position: 'absolute', left: '0px', top: '0px', visibility: 'hidden' });
  const follow = (): void => {
    const canvas = engine.extensions(Surface).at(-1);
    const place = canvas && node.alive ? toScreen(engine, node, options) : null;
    const isShown = place?.inView && !place.hidden;
    style.visibility = isShown ? '' : 'hidden';
    if (!canvas || !isShown) return;
    const [from, to] = [cornerOf(element.offsetParent), cornerOf(canvas)];
    style.left = `${to.x + place.x - from.x}px`;
    style.top = `${to.y + place.y - from.y}px`;
  };
  // In `render`, so that all that moves the node or the camera has run.
  return engine.on('render', follow);
}

/** Where the things that are positioned in an element count from, in the window. */
function cornerOf(element: Element | null): { x: number; y: number } {
  const isPage = !element || (element === document.body && getComputedStyle(element).position === 'static');
  if (isPage) return { x: -scrollX, y: -scrollY };
  const { left, top } = element.getBoundingClientRect();
  return { x: left + element.clientLeft - element.scrollLeft, y: top + element.clientTop - element.scrollTop };
}
