// Each participant's own panel. It shows the hour and the weather whoever has set them.
import type { Engine } from 'cyclorama';
import { Weather, Weathers } from 'cyclorama/nature';
import { Net } from 'cyclorama/net';
import { PanelList, PanelSlider, panel } from 'cyclorama/ui';
import { hourOf } from './day.ts';
import { onGround, START } from './land.ts';
import { SetHour, SetWeather, WEATHERS } from './orders.ts';
import { offerWays, WAYS } from './ways.ts';

export function addControls(engine: Engine): void {
  const room = engine.get(Net);
  const position = onGround(START[0] + 1.8, START[1] + 0.9, 1.6);
  const controls = panel(engine.world, { title: 'Port Royal, 1692', width: 290, dock: 'bottom-left', position });
  controls.node.rotateY(-2);
  /** Orders that have yet to be answered. Until then the widgets keep what was asked for. */
  let waiting = 0;
  const awaiting = (order: Promise<unknown>): void => {
    waiting++;
    order.catch(({ message }) => engine.reporter.warn('refused', message, 'bay')).finally(() => waiting--);
  };
  const hour = controls.slider({ label: 'Hour', max: 24, step: 0.1 }, (value) =>
    awaiting(room.command(SetHour, value)),
  );
  const weather = controls.list({ label: 'Weather', items: [...WEATHERS], rows: 3 }, (name) => {
    const preset = WEATHERS.find((known) => known === name);
    if (preset) awaiting(room.command(SetWeather, preset));
  });
  const [go, buttons] = [offerWays(engine), controls.row()];
  for (const way of WAYS) buttons.button(way, () => go(way));

  const follow = (): void => {
    const preset = engine.get(Weathers).node?.get(Weather)?.preset;
    if (waiting > 0 || !preset || !controls.node.alive) return;
    const value = Math.round(10 * hourOf(engine)) / 10;
    if (hour.get(PanelSlider)?.value !== value) hour.set(PanelSlider, { value });
    if (weather.get(PanelList)?.value !== preset) weather.set(PanelList, { value: preset });
  };
  follow();
  engine.clock.every(0.2, follow);
}
