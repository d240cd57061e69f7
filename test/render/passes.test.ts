import { expect, test } from 'vitest';
import { expectLight, onBothBackends } from './stage.ts';

onBothBackends((stage) => {
  const names = () => stage.read((s) => s.graphics.passes);

  test('passes are reordered and skipped by name, built-in ones too', async () => {
    await stage.open();
    const first = await stage.draw((s) => {
      s.panel({ unlit: true, color: [0.2, 0.2, 0.2] });
      return s.engine.use({
        name: 'extension',
        setup({ add }) {
          add(s.Passes, { name: 'double', effect: ({ color }) => color.rgb.mul(2) });
          add(s.Passes, { name: 'add', before: 'bloom', effect: ({ color }) => color.rgb.add(0.1) });
        },
      });
    });
    expectLight(first.on(0, 0), 0.6);
    await stage.draw((s) => s.world.spawn({}, s.Bloom()));
    expect(await names()).toEqual(['scene', 'add', 'bloom', 'double', 'output']);
    const second = await stage.draw((s) => {
      s.order = s.world.spawn({}, s.PassOrder({ order: ['bloom', 'double', 'add'] }));
    });
    expect(await names()).toEqual(['scene', 'bloom', 'double', 'add', 'output']);
    expectLight(second.on(0, 0), 0.5);
    const third = await stage.draw((s) =>
      s.order.set(s.PassOrder, { order: [], skip: ['bloom', 'add', 'blom', 'scene'] }),
    );
    expect(await names()).toEqual(['scene', 'double', 'output']);
    expectLight(third.on(0, 0), 0.4);
    expect(await stage.takeWarnings()).toEqual(['unknown-pass', 'unknown-pass']);
  });

  test('steps draw into targets of their own size, which later ones read', async () => {
    await stage.open();
    const shot = await stage.draw((s) => {
      s.panel({ unlit: true, color: 'red' }, { position: [0, 1, 0] });
      const steps = [
        { name: 'mean', scale: 1 / 64, effect: ({ color }) => color },
        { name: 'turned', effect: ({ steps, color }) => s.tsl.vec3(0, steps.mean.r, color.r) },
      ];
      const pass = { name: 'own', steps, effect: ({ steps }) => steps.turned.rgb };
      return s.engine.use({ name: 'extension', setup: ({ add }) => add(s.Passes, pass) });
    });
    expectLight(shot.on(0, 0.8), [0, 0.5, 1]);
    expectLight(shot.on(0, -0.8), [0, 0.5, 0]);
  });

  test.each(['throws', 'does not compile', 'has a bad scale'])(
    'a pass that %s is named, and the rest go on',
    async (fault) => {
      await stage.open();
      await stage.draw((s, fault) => {
        s.panel({ unlit: true, color: [0.2, 0.2, 0.2] });
        const broken = {
          throws: { effect: ({ steps }) => steps.missing.rgb },
          'does not compile': { effect: () => s.tsl.expression('nonsense(', 'vec3') },
          'has a bad scale': { steps: [{ name: 'none', scale: 0, effect: ({ color }) => color }] },
        }[fault];
        return s.engine.use({
          name: 'extension',
          setup({ add }) {
            add(s.Passes, { name: 'faulty', ...broken });
            add(s.Passes, { name: 'double', effect: ({ color }) => color.rgb.mul(2) });
          },
        });
      }, fault);
      await expect.poll(names, { timeout: 60_000 }).toEqual(['scene', 'double', 'output']);
      expectLight((await stage.draw()).on(0, 0), 0.4);
      const messages = await stage.read((s) => s.engine.reporter.reports.map(({ message }) => message));
      expect(messages).toEqual([expect.stringMatching(/^pass "faulty" is skipped: \w/)]);
      // The driver has its own say on a shader that it was handed.
      if (fault === 'does not compile') await stage.open().then(stage.takeConsole);
      await stage.takeWarnings();
    },
  );
});
