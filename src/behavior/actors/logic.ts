import { EASINGS } from '../../animation/easing.ts';
import { type Behavior, defineBehavior } from '../behavior.ts';
import { Compare, Counter, Filter, Gate, Ramp, Remap, Switch, Toggle } from '../components/logic.ts';
import { Delay } from '../components/time.ts';
import { Viewpoint } from '../components/viewing.ts';
import { mover } from './mover.ts';
import { ramping } from './ramping.ts';
import { ROUNDING } from './time-sensor.ts';

const share = (value: number): number => Math.min(Math.max(value, 0), 1);

const toggle = defineBehavior({
  component: Toggle,
  create: (unit) => ({ receive: (port) => port === 'flip' && unit.set({ on: !unit.values.on }) }),
});

const filter = defineBehavior({
  component: Filter,
  create: (unit) => ({
    receive(port, value) {
      if (port !== 'input') return;
      unit.send(value ? 'whenTrue' : 'whenFalse', value);
      unit.send('negated', !value);
    },
  }),
});

const gate = defineBehavior({
  component: Gate,
  create(unit) {
    let knocked = false;
    return {
      receive(port) {
        knocked ||= port === 'input';
      },
      evaluate() {
        const { operation, a, b } = unit.values;
        const result = { and: a && b, or: a || b, xor: a !== b, nand: !(a && b), nor: !(a || b) }[operation];
        unit.set({ result });
        if (knocked && result) unit.send('output', unit.time);
        knocked = false;
      },
    };
  },
});

const compare = defineBehavior({
  component: Compare,
  create: (unit) => ({
    evaluate() {
      const { operation, a, b } = unit.values;
      const results = { '>': a > b, '>=': a >= b, '<': a < b, '<=': a <= b, '==': a === b, '!=': a !== b };
      unit.set({ result: results[operation] });
    },
  }),
});

const counter = defineBehavior({
  component: Counter,
  create: (unit) => ({
    receive(port) {
      if (port === 'reset') unit.set({ count: 0 });
      else if (port !== 'count') unit.set({ count: unit.values.count + (port === 'up' ? 1 : -1) });
    },
  }),
});

const remap = defineBehavior({
  component: Remap,
  create: (unit) => ({
    receive(port, input) {
      if (port !== 'input') return;
      const { from, to, clamp } = unit.values;
      const along = ((input as number) - from[0]) / (from[1] - from[0] || 1);
      unit.send('value', to[0] + (to[1] - to[0]) * (clamp ? share(along) : along));
    },
  }),
});

const ramp = defineBehavior({
  component: Ramp,
  create(unit) {
    const advance = ramping(unit, unit.values.value);
    let told = unit.values.value;
    return {
      receive: (port) => port === 'flip' && unit.set({ on: !unit.values.on }),
      evaluate() {
        const value = advance(unit.values.value);
        unit.set({ value });
        if (value !== told) unit.send('eased', EASINGS.smooth(value));
        told = value;
      },
    };
  },
});

const chooser = defineBehavior({
  component: Switch,
  create: (unit) => ({
    evaluate() {
      for (const [index, child] of unit.node.children.entries()) child.visible = index === unit.values.choice;
    },
  }),
});

const delay = defineBehavior({
  component: Delay,
  create: (unit) => ({
    receive(port) {
      const { due, seconds, restart } = unit.values;
      if (port === 'cancel') unit.set({ due: [] });
      if (port === 'input') unit.set({ due: [...(restart ? [] : due), unit.time + seconds] });
    },
    evaluate() {
      const due = unit.values.due.filter((time) => time > unit.time + ROUNDING);
      if (due.length < unit.values.due.length) unit.send('output', unit.time);
      unit.set({ due });
      unit.awake = due.length > 0;
    },
  }),
});

const viewpoint = defineBehavior({
  component: Viewpoint,
  create: (unit) => ({ receive: (port) => port === 'show' && unit.set({ count: unit.values.count + 1 }) }),
});

export const LOGIC: readonly Behavior[] = [
  toggle,
  filter,
  gate,
  compare,
  counter,
  remap,
  ramp,
  mover,
  chooser,
  delay,
  viewpoint,
];
