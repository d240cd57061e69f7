import { nature, Weather, Weathers } from 'cyclorama/nature';
import { expect, test } from 'vitest';
import { stage } from '../net/kit.ts';

test("a host's fade and strike reach the server and someone who joins midway", async () => {
  const kit = await stage(({ world }) => void world.spawn({}, Weather({ preset: 'random', timeScale: 500 })), {
    plugins: () => [nature()],
  });
  const host = await kit.join({ role: 'host' });
  await kit.run(0.5);
  await kit.until(
    host.net.transaction(() => {
      host.engine.get(Weathers).set('thunderstorm', { fade: 10 });
      host.engine.get(Weathers).strike([1, 2, 3]);
    }),
  );
  const late = await kit.join();
  await kit.run(0.5);
  const [onServer, ...onClients] = [kit.server.engine, host.engine, late.engine].map((engine) => {
    const weathers = engine.get(Weathers);
    return { midway: weathers.stateAt(6), end: weathers.stateAt(60), strikes: weathers.strikes(0, 60) };
  });
  expect(onServer.end.rain).toBe(35);
  expect(onServer.strikes.map(({ point }) => point)).toContainEqual([1, 2, 3]);
  expect(onClients).toEqual([onServer, onServer]);
});

test('a fade goes on through a restart of the server, and through a change that is undone', async () => {
  const kit = await stage(({ world }) => void world.spawn({}, Weather({ preset: 'random', timeScale: 500 })), {
    plugins: () => [nature()],
  });
  const weathers = () => kit.server.engine.get(Weathers);
  const course = () => [6, 60].map((time) => weathers().stateAt(time));
  await kit.run(0.5);
  weathers().set({ temperature: -10 }, { fade: 10 });
  await kit.run(0.5);
  const [before, { time }] = [course(), kit.server.engine.clock];
  kit.server.world.transaction(() => weathers().set('sandstorm')).revert();
  expect(course()).toEqual(before);
  await kit.stop();
  await kit.open();
  expect(kit.server.engine.clock.time).toBeGreaterThanOrEqual(time);
  expect(course()).toEqual(before);
  expect(before[1].temperature).toBe(-10);
});
