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
