import { button, download, element } from '../../widgets/dom.ts';
import { discardKept, fileOf, findCutOff } from './keeping.ts';

/** Offers, in `place`, each recording that a page did not live to save. */
export async function offerCutOff(place: HTMLElement, fail: (title: string, error: unknown) => void): Promise<void> {
  // A browser that keeps nothing has nothing to offer.
  const kept = await findCutOff().catch(() => undefined);
  if (!kept) return;
  const choice = (label: string, saves: boolean): HTMLElement => {
    const run = async (): Promise<void> => {
      notice.remove();
      if (saves) download(kept.name, await fileOf(kept));
      await discardKept(kept);
      await offerCutOff(place, fail);
    };
    const failed = (error: unknown): void => fail(`Could not ${saves ? 'save' : 'discard'} ${kept.name}`, error);
    return button({ class: saves ? 'text primary' : 'text' }, () => void run().catch(failed), label);
  };
  const when = new Date(kept.began).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
  const notice = element(
    'section',
    { class: 'run-cut-off surface', 'aria-label': 'A recording that was cut off' },
    element('span', {}, `${kept.name}, of ${when}, was cut off. It plays up to the cut.`),
    choice('Save it', true),
    choice('Discard', false),
  );
  place.prepend(notice);
}
