import { parentPort } from '../../../files/worker/parent.ts';
import type { Heights } from '../../terrain/heights.ts';
import { withNews } from '../../terrain/news.ts';
import type { Plan } from '../plan.ts';
import { type PageData, Scatter } from '../scatter.ts';
import type { ToWorker } from './protocol.ts';

const port = parentPort<PageData[], ToWorker>();
const plans = new Map<string, Plan>();
const grounds = new Map<string | null, Heights>();

port.listen(({ plot, ground, plan, places, forget, ...news }) => {
  for (const name of forget) plans.delete(name) || grounds.delete(name);
  if (plan) plans.set(plot, plan);
  if (ground !== null) grounds.set(ground, withNews(grounds.get(ground), news));
  const scatter = new Scatter(plans.get(plot) as Plan, grounds.get(ground) ?? null);
  const pages = places.map((place) => scatter.page(place));
  port.send(
    pages,
    pages.map(({ records }) => records.buffer as ArrayBuffer),
  );
});
