import { Camera, type Node } from '../../index.ts';
import type { Participant } from '../../net/participant.ts';
import { eyesOf, replayedPeople } from '../../replay/people.ts';
import { element } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';

/** Chooses between the user's own view and a recorded person's. Moving the camera goes back to the first. */
export class EyesChoice {
  readonly root = element('select', { 'aria-label': 'Viewpoint' });
  readonly #session: Session;
  /** It outlasts a seek to a time when they were not there. */
  #wanted: { id: string; name: string } | null = null;
  #camera: Node | undefined;
  #listed: string | undefined;

  constructor(session: Session) {
    this.#session = session;
    this.root.addEventListener('change', () => {
      const person = replayedPeople(session.engine).find(({ id }) => id === this.root.value);
      this.release();
      this.#wanted = person ? { id: person.id, name: person.name } : null;
    });
  }

  /** The view stays where it is. */
  release(): void {
    const [camera, session] = [this.#camera, this.#session];
    if (camera?.alive && session.engine.observer.camera === camera) session.takeControl();
    if (camera?.alive) camera.destroy();
    this.#camera = undefined;
    this.#wanted = null;
  }

  follow(): void {
    const session = this.#session;
    const people = replayedPeople(session.engine).filter(({ role }) => role !== 'spectator');
    const person = people.find(({ id }) => id === this.#wanted?.id);
    if (this.#camera?.alive && session.engine.observer.camera !== this.#camera) this.release();
    else if (person && !this.#camera?.alive) {
      this.#camera = eyesOf(person, { fov: session.engine.observer.camera?.get(Camera)?.fov });
      session.lookThrough(this.#camera);
    }
    this.#list(people);
  }

  #list(people: readonly Participant[]): void {
    const wanted = this.#wanted;
    const rows = [['', 'Free view'], ...people.map(({ id, name }) => [id, `As ${name}`])];
    if (wanted && !people.some(({ id }) => id === wanted.id)) rows.push([wanted.id, `As ${wanted.name} (not here)`]);
    const listed = JSON.stringify([rows, wanted?.id]);
    if (listed === this.#listed) return;
    this.#listed = listed;
    this.root.replaceChildren(...rows.map(([value, label]) => element('option', { value }, label)));
    Object.assign(this.root, { value: wanted?.id ?? '', hidden: rows.length === 1 });
  }
}
