// The ports that people come for, in plain words. A component that is not here shows its fields by their own names.

export type Side = 'in' | 'out' | 'both';
export type Phrases = Readonly<Record<string, readonly [side: Side, label: string]>>;

const PRESENCE: Phrases = { entered: ['out', 'Someone arrives'], exited: ['out', 'Everyone has left'] };
const CURVE: Phrases = { fraction: ['in', 'How far, 0 to 1'], value: ['out', 'Value there'] };
const EFFECT: Phrases = { emitting: ['both', 'Effect is on'] };

const OWN_PHRASES: Phrases = {
  visible: ['both', 'Is shown'],
  position: ['both', 'Position'],
  rotation: ['both', 'Rotation'],
  scale: ['both', 'Size'],
};

export const PHRASES: ReadonlyMap<string, Phrases> = new Map(
  Object.entries<Phrases>({
    TouchSensor: { touched: ['out', 'Is clicked'], active: ['out', 'Is held down'] },
    ProximitySensor: { active: ['out', 'Someone is near'], ...PRESENCE },
    CollisionSensor: { active: ['out', 'Someone touches it'], entered: ['out', 'Is bumped into'] },
    VisibilitySensor: { active: ['out', 'Is in view'] },
    KeySensor: { pressed: ['out', 'Key is pressed'], active: ['out', 'Key is held down'] },
    PlaneSensor: { position: ['out', 'Is dragged to'] },
    CylinderSensor: { angle: ['out', 'Is turned by'], rotation: ['out', 'Is turned to'] },
    SphereSensor: { rotation: ['out', 'Is rolled to'] },
    TimeSensor: {
      enabled: ['in', 'Timer is on'],
      cycle: ['out', 'Timer ticks'],
      fraction: ['out', 'Timer, 0 to 1'],
    },
    Mover: { flip: ['in', 'Open or close'], on: ['both', 'Is open'], ended: ['out', 'Has stopped'] },
    Toggle: { flip: ['in', 'Switch over'], on: ['both', 'Switch is on'] },
    Ramp: { flip: ['in', 'Fade in or out'], on: ['both', 'Is faded in'], eased: ['out', 'Fade, 0 to 1'] },
    Delay: { input: ['in', 'Start waiting'], output: ['out', 'Wait is over'] },
    Counter: { up: ['in', 'Count one'], reset: ['in', 'Back to zero'], count: ['out', 'Count'] },
    Gate: { a: ['in', 'First condition'], b: ['in', 'Second condition'], result: ['out', 'Conditions are met'] },
    Compare: { a: ['in', 'Number'], b: ['in', 'Compared with'], result: ['out', 'Comparison holds'] },
    Filter: { input: ['in', 'On or off'], whenTrue: ['out', 'Comes on'], negated: ['out', 'The opposite'] },
    Remap: { input: ['in', 'Number to scale'], value: ['out', 'Scaled number'] },
    Switch: { choice: ['both', 'Child that shows'] },
    Sequence: { play: ['in', 'Play sequence'], stop: ['in', 'Stop sequence'], ended: ['out', 'Sequence has ended'] },
    StateMachine: { state: ['both', 'State'] },
    Viewpoint: { show: ['in', 'Look from here'] },
    NumberInterpolator: CURVE,
    Vec2Interpolator: CURVE,
    PositionInterpolator: { ...CURVE, value: ['out', 'Place there'] },
    RotationInterpolator: { ...CURVE, value: ['out', 'Turn there'] },
    ColorInterpolator: { ...CURVE, value: ['out', 'Colour there'] },
    Light: { intensity: ['both', 'Brightness'], color: ['both', 'Colour of light'] },
    SoundSource: { playing: ['both', 'Sound is playing'], volume: ['both', 'Volume'] },
    ParticleEffect: EFFECT,
    Emitter: EFFECT,
    Text: { text: ['both', 'Text'] },
    Usable: { used: ['out', 'Is used'] },
  }),
);

/** Undefined for a port that has no plain words. `key` is a field or an event, or one of a state machine's own ports. */
export function phraseFor(component: string | undefined, key: string): Phrases[string] | undefined {
  const [, way, name] = (component === 'StateMachine' && /^(on|in):(.*)/s.exec(key)) || [];
  if (way) return way === 'on' ? ['in', `Signal “${name}”`] : ['out', `Is in “${name}”`];
  const phrases = component === undefined ? OWN_PHRASES : PHRASES.get(component);
  return phrases && Object.hasOwn(phrases, key) ? phrases[key] : undefined;
}

const KINDS: Readonly<Record<string, string>> = {
  boolean: 'on or off',
  pulse: 'a moment',
  instant: 'a moment',
  record: 'a report',
  number: 'a number',
  integer: 'a whole number',
  string: 'text',
  choice: 'one of some words',
  color: 'a colour',
  vec2: 'two numbers',
  vec3: 'three numbers',
  quat: 'a rotation',
  json: 'any data',
};

/** What a port gives or takes. */
export function kindInWords(kind: string): string {
  return KINDS[kind] ?? `${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind}`;
}
