import type { Participant } from '../../net/index.ts';
import { element } from '../../widgets/dom.ts';

/** The colour of someone's avatar, for a style. */
export function colorOf({ presence }: Participant): string {
  return `color(srgb-linear ${presence.color.join(' ')})`;
}

/** A name with a dot of its person's colour. `bdi` keeps its direction from the text around it. */
export function nameplate(name: string, person: Participant | undefined): HTMLElement {
  const plate = element('bdi', { class: 'who' }, name);
  if (person) plate.style.setProperty('--person', colorOf(person));
  return plate;
}
