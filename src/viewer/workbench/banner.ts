import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';

/** A line over the picture that stays until it is closed, or another of its `kind` comes. */
export function showBanner(
  picture: HTMLElement,
  kind: string,
  closing: string,
  ...parts: (Node | string)[]
): HTMLElement {
  const close = button({ 'aria-label': closing, title: closing }, () => banner.remove(), icon('close'));
  const banner = element('div', { class: `banner surface ${kind}`, role: 'alert' }, ...parts, close);
  picture.querySelector(`.banner.${kind}`)?.remove();
  picture.append(banner);
  return banner;
}
