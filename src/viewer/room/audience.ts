import type { Node } from '../../index.ts';
import { Lead, type LeadService } from '../../net/index.ts';
import type { Session } from '../session.ts';
import type { Foothold } from '../walk/foothold.ts';

/** Around the service's own turn, in which it takes the camera and gives it back. */
const [BEFORE, AFTER] = [999, 1001];

/** Takes a walker's controls while the user follows a presenter, and gives them back after. */
export class Audience {
  readonly #session: Session;
  readonly #lead: LeadService;
  /** How the user was getting about when they last had the controls. */
  #own: { camera: Node | null; foothold: Foothold | undefined } = { camera: null, foothold: undefined };
  #following = false;

  constructor(session: Session) {
    const { engine } = session;
    this.#session = session;
    this.#lead = engine.get(Lead);
    engine.on('late', () => this.#remember(), { source: 'viewer', order: BEFORE });
    engine.on('late', () => this.#update(), { source: 'viewer', order: AFTER });
  }

  #remember(): void {
    const { engine, play } = this.#session;
    if (this.#lead.state !== 'following' && !this.#following)
      this.#own = { camera: engine.observer.camera, foothold: play.foothold };
  }

  #update(): void {
    const [session, { state }, { camera, foothold }] = [this.#session, this.#lead, this.#own];
    if ((state === 'following') === this.#following) return;
    this.#following = state === 'following';
    if (this.#following) {
      session.navigator.flight = null;
      session.selection.select(null);
      session.freeMouse();
      if (foothold) session.play.leave(camera);
    } else if (state !== 'exploring' && foothold) {
      session.takeControl();
      session.walk(0, foothold).catch((error) => session.engine.reporter.error(error, 'viewer'));
    }
  }

  /** Exploring starts from the presenter's view, as it does when the user simply moves. */
  toggle(): void {
    if (this.#lead.state === 'exploring') this.#lead.follow();
    else if (this.#lead.state === 'following') {
      this.#session.takeControl();
      this.#lead.explore();
    }
  }
}
