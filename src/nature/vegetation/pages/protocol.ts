import type { ReliefNews } from '../../terrain/news.ts';
import type { Plan } from '../plan.ts';
import type { PagePlace } from '../scatter.ts';

/** Each is answered with the pages for its `places`. */
export interface ToWorker extends ReliefNews {
  /** The names under which the worker keeps a plan and a relief. Level ground has none. */
  readonly plot: string;
  readonly ground: string | null;
  /** Given the first time. */
  readonly plan?: Plan;
  readonly places: readonly PagePlace[];
  /** The plans and reliefs that are no longer needed. */
  readonly forget: readonly string[];
}
