// What a participant may ask of the world. In a room these go to the server, so all see the same sky and the same sloop.
import { type Engine, field, type Node } from 'cyclorama';
import { Skies, WEATHER_PRESETS, Weathers } from 'cyclorama/nature';
import { defineCommand, Net, NetEvents } from 'cyclorama/net';
import { Boat, Physics } from 'cyclorama/physics';
import { dateAt } from './day.ts';

export const WEATHERS = [...WEATHER_PRESETS, 'random'] as const;
const FADE_SECONDS = 6;
const lever = field.number({ min: -1, max: 1 });

export const SetHour = defineCommand('bay.hour', field.number({ min: 0, max: 24 }));
export const SetWeather = defineCommand('bay.weather', field.choice(...WEATHERS));
/** Of the sloop. Null lets go of the helm, and drops the anchor. */
export const Helm = defineCommand('bay.helm', field.optional(field.record({ throttle: lever, steer: lever })));

export function takeOrders(engine: Engine, sloop: Node): void {
  const [room, physics] = [engine.get(Net), engine.get(Physics)];
  let helmsman: string | undefined;
  const dropAnchor = (): void => {
    sloop.set(Boat, { throttle: 0, steer: 0, sail: 0, anchor: sloop.worldPosition });
  };
  room.handle(SetHour, (hour) => void engine.get(Skies).setDate(dateAt(hour)));
  room.handle(SetWeather, (preset) => void engine.get(Weathers).set(preset, { fade: FADE_SECONDS }));
  room.handle(Helm, (helm, { id }) => {
    if (helm) {
      helmsman = id;
      sloop.set(Boat, { ...helm, sail: helm.throttle < 0 ? 0 : 1, anchor: null });
    } else if (id === helmsman) dropAnchor();
  });
  room.on(NetEvents.left, ({ value }) => value.id === helmsman && dropAnchor());

  const boom = sloop.find('boom');
  engine.on('fixed', () => {
    if (!sloop.alive || !sloop.get(Boat)?.sail) return;
    const { trim } = physics.boat(sloop);
    boom?.setRotation(0, Math.sin(trim / 2), 0, Math.cos(trim / 2));
  });
}
