import type { DebugCommand, DebugSwitch } from '../../core/debugging.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { field } from '../../core/fields.ts';
import { labelOf, time } from '../format.ts';
import type { Pacing } from '../pacing.ts';
import { diagnose } from '../profile/diagnosis.ts';
import { caveats, frameFigures, memoryFigures } from '../profile/figures.ts';
import type { Profile } from '../profile/profiler.ts';
import type { Toggles } from '../toggles.ts';
import { flagOf, numberOf } from './values.ts';
import { table } from './words.ts';

export interface EngineTools {
  readonly engine: CoreEngine;
  readonly toggles: Toggles;
  readonly pacing: Pacing;
  profile(): Promise<Profile>;
}

const steps = field.number({ min: 1, max: 3600, integer: true });
const MOST_SYSTEMS = 8;

function toggleCommand(name: string, toggles: Toggles, all: () => DebugSwitch[]): DebugCommand {
  const state = (toggle: DebugSwitch): string => (toggle.read() ? 'on' : 'off');
  return {
    name,
    usage: '[NAME] [on|off]',
    about: `Turns a ${name} on or off. With no name, it lists them.`,
    takes: [() => all().map((toggle) => toggle.name), ['on', 'off']],
    run([which, word]) {
      if (which === undefined)
        return table(all().map((toggle) => [toggle.name, state(toggle), toggle.about])) || 'There are none.';
      const toggle = toggles.find(which);
      toggles.set(toggle, word === undefined ? !toggle.read() : flagOf(word));
      return `${toggle.name}: ${state(toggle)}`;
    },
  };
}

function statistics(profile: Profile): string {
  const { finding, advice, slow } = diagnose(profile);
  const systems = profile.systems.slice(0, MOST_SYSTEMS);
  const passes = profile.picture?.passes ?? [];
  return [
    table([...frameFigures(profile), ...memoryFigures(profile)]),
    table(systems.map((system) => [labelOf(system), system.phase, `${time(system.ms)} ms`])),
    table(passes.map(({ name, ms, gpuMs }) => [name, `${time(ms)} ms`, gpuMs === null ? '' : `GPU ${time(gpuMs)} ms`])),
    caveats(profile),
    slow ? `${finding} ${advice}` : finding,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function engineCommands({ engine, toggles, pacing, profile }: EngineTools): DebugCommand[] {
  const { clock } = engine;
  const now = (): string =>
    pacing.inRoom
      ? 'The server has been asked.'
      : `${clock.paused ? 'Paused' : 'Running'} at ${clock.time.toFixed(3)} s.`;
  const pausing = (paused: boolean) => (): string => {
    pacing.paused = paused;
    return now();
  };
  return [
    { name: 'pause', about: 'Stops the clock.', run: pausing(true) },
    { name: 'play', about: 'Lets it run.', run: pausing(false) },
    {
      name: 'step',
      usage: '[COUNT]',
      about: 'Goes on by fixed steps of 1/60 s, and pauses.',
      run([word = '1']) {
        for (let left = steps.parse(numberOf(word), 'step'); left > 0; left--) pacing.step(left === 1);
        return now();
      },
    },
    {
      name: 'speed',
      usage: '[FACTOR]',
      about: "Sets or shows the clock's speed. 1 is real time.",
      takes: [['0.1', '0.25', '0.5', '1', '2', '4']],
      run([word]) {
        if (word !== undefined) pacing.speed = numberOf(word);
        return `Speed: ${clock.scale}`;
      },
    },
    toggleCommand('view', toggles, () => toggles.views),
    toggleCommand('switch', toggles, () => toggles.switches),
    { name: 'stats', about: 'Times, counts, memory and the likely bottleneck.', run: () => profile().then(statistics) },
    { name: 'plugins', about: 'Lists those that are installed.', run: () => engine.plugins.join(', ') },
  ];
}
