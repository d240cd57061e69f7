import { CycloramaError, messageOf } from '../../core/errors.ts';
import { button, element } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';
import { Runs } from './runs.ts';

const REWIND = 5;

function adviceOf({ room, isRecording }: Runs): string {
  if (!room) return 'A run replays from any viewpoint, at any speed. To watch one, drop its .run file on this page.';
  if (!room.drives)
    return isRecording ? 'A host is recording this room.' : 'Only a host can record or rewind the room.';
  if (room.state.replaying) return 'Everyone is watching the replay.';
  return 'The server keeps the file. Everyone sees that it is recording, and a replay or a rewind is for all.';
}

/** For a panel: records the run and rewinds it, and in a room replays it. It keeps itself up to date while it shows. */
export function runSection(session: Session, title: string): Node[] {
  const runs = Runs.of(session);
  if (runs.file || runs.room?.state.live === false) return [];
  const advice = element('p', { class: 'remedy' });
  const failure = element('p', { class: 'remedy', role: 'alert', hidden: '' });
  const action = (run: () => Promise<void>): HTMLButtonElement =>
    button({ class: 'text' }, () => {
      failure.hidden = true;
      run().catch((error) => {
        const problem = error instanceof CycloramaError ? `${error.problem}. ${error.remedy}` : messageOf(error);
        Object.assign(failure, { hidden: false, textContent: problem[0].toUpperCase() + problem.slice(1) });
      });
    });
  const record = action(() => (runs.isRecording ? runs.stop() : runs.record(title)));
  const replay = action(() => runs.replay(!runs.transport));
  const rewind = action(() => runs.rewind(REWIND));
  const buttons = element('div', { class: 'run-actions' }, record, rewind, ...(runs.room ? [replay] : []));
  const say = (shown: HTMLElement, text: string): void => {
    if (shown.textContent !== text) shown.textContent = text;
  };
  const refresh = (): void => {
    const { room, isRecording, transport } = runs;
    say(record, isRecording ? (room ? 'Stop recording' : 'Stop and save') : 'Record the run');
    say(replay, transport ? 'Back to live' : 'Replay it to everyone');
    say(rewind, `Rewind ${REWIND} s`);
    say(advice, adviceOf(runs));
    buttons.hidden = room?.drives === false;
    record.disabled = rewind.disabled = transport !== undefined;
    replay.disabled = !room?.state.recorded && !transport;
  };
  const timer = setInterval(
    () => (advice.isConnected && !session.engine.disposed ? refresh() : clearInterval(timer)),
    100,
  );
  refresh();
  return [element('h3', {}, 'The run'), buttons, advice, failure];
}
