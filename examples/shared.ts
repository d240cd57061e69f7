// Guess what is in the box. Try it with `cyclorama serve examples/shared.ts`: only hosts are sent the answer.
import {
  box,
  Camera,
  Components,
  defineComponent,
  defineEvent,
  type Engine,
  field,
  Mesh,
  material,
  type Plugin,
} from 'cyclorama';
import { defineCommand, Net, net, type Participant, refuse, visibleTo } from 'cyclorama/net';
import { PanelText, panel, Text, ui } from 'cyclorama/ui';

const Riddle = defineComponent('Riddle', {
  answer: visibleTo(['host'], field.number({ integer: true })),
  solved: field.boolean(),
});
const Guess = defineCommand('guess', field.number({ min: 1, max: 20, integer: true }));
const Hint = defineEvent('hint', field.string());

const riddles: Plugin = { name: 'riddles', setup: (context) => context.add(Components, Riddle) };
export const plugins = [net(), ui(), riddles];

// Runs on the server alone, or in the page under `view`.
export default async function (engine: Engine): Promise<void> {
  const { world } = engine;
  const room = engine.get(Net);
  const crate = world.spawn(
    { name: 'box', position: [0, 0.5, 0] },
    Mesh({ geometry: box(1), material: material({ color: 'peru' }) }),
    Riddle({ answer: 1 + Math.floor(Math.random() * 20) }),
  );
  const sign = world.spawn({ position: [0, 1.3, 0] }, Text({ text: 'How many marbles?', size: 0.2, facing: 'eye' }));
  world.spawn({ position: [1.5, 1.6, 3] }, Camera()).lookAt([0, 0.7, 0]);

  room.handle(Guess, (count, sender) => {
    const { answer, solved } = crate.get(Riddle) ?? refuse('the box is gone');
    if (solved) refuse('someone has guessed it already');
    room.send(Hint, count === answer ? 'Right!' : count < answer ? 'More than that.' : 'Fewer.', { to: sender });
    if (count !== answer) return;
    crate.set(Riddle, { solved: true });
    sign.set(Text, { text: `${sender.name} knew: ${answer}` });
  });
}

// Runs for each participant. Its panel is theirs alone.
export async function local(engine: Engine, me: Participant): Promise<void> {
  const room = engine.get(Net);
  const own = panel(engine.world, { title: 'Your guess', width: 240, dock: 'bottom-left' });
  const answer = engine.world.find('box')?.get(Riddle)?.answer;
  const note = own.text({ text: me.role === 'host' ? `As host you know: ${answer}.` : 'From 1 to 20.', style: 'note' });
  const tell = (text: string): void => void note.set(PanelText, { text });
  let count = 10;
  own.slider({ label: 'Marbles', value: count, min: 1, max: 20, step: 1 }, (value) => {
    count = value;
  });
  own.button({ label: 'Guess', primary: true }, () => room.command(Guess, count).catch(({ message }) => tell(message)));
  room.on(Hint, ({ value }) => tell(value));
}
