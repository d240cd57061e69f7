import { element } from '../../widgets/dom.ts';
import { isTaken } from '../controls/dom-input.ts';
import type { Session } from '../session.ts';
import { clockText } from './clock-text.ts';
import { ReplayBar } from './replay-bar.ts';
import { Runs } from './runs.ts';

/** Shows, in `place`, a replay's bar while there is one, and a notice while the run is being recorded. */
export function showRuns(session: Session, place: HTMLElement): Promise<void> {
  const [{ engine }, runs] = [session, Runs.of(session)];
  const notice = element('p', { class: 'run-notice surface', role: 'status' });
  let bar: ReplayBar | undefined;

  const follow = (): void => {
    const { transport, isRecording, duration } = runs;
    if (transport && !bar) {
      bar = new ReplayBar(session, transport);
      place.append(bar.root);
    } else if (bar && !transport) {
      bar.end();
      bar = undefined;
    }
    bar?.follow();
    const text = duration === undefined ? 'This room is being recorded' : `Recording the run  ${clockText(duration)}`;
    if (!isRecording || transport) notice.remove();
    else if (!notice.isConnected) place.append(notice);
    if (isRecording && notice.textContent !== text) notice.textContent = text;
  };

  const hearKey = (event: KeyboardEvent): void => {
    const { key, repeat } = event;
    if (!bar || isTaken(event) || session.play.active) return;
    if (key === ' ' && !repeat) bar.toggle();
    else if (key === ',' || key === '.') bar.skip(key === '.' ? 1 : -1);
  };

  return engine.use({
    name: 'replay controls',
    setup(context) {
      context.on('late', follow, { order: Number.MAX_VALUE });
      addEventListener('keydown', hearKey);
      context.onDispose(() => {
        removeEventListener('keydown', hearKey);
        bar?.root.remove();
        notice.remove();
      });
      follow();
    },
  });
}
