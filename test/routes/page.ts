// Runs in the page: the graph alone, over an engine that draws nothing.
import { box, createEngine, Light, Mesh, Pointer } from 'cyclorama';
import * as behaviors from 'cyclorama/behavior';
import { Editor } from '../../src/edit/editor.ts';
import { ROUTES_CSS, RouteGraph } from '../../src/widgets/routes/route-graph.ts';
import { Shell } from '../../src/widgets/shell.ts';

export async function open() {
  const engine = await createEngine({ plugins: [behaviors.behavior()] });
  const { world } = engine;
  const door = world.spawn({ name: '<b>door</b>', position: [3, 1, 0] }, Mesh({ geometry: box(1, 2, 0.1) }));
  const button = world.spawn({ name: 'button' }, Mesh({ geometry: box(0.2, 0.2, 0.2) }));
  const lamp = world.spawn({ name: 'lamp' }, Light({ color: 'gold' }));
  const editor = new Editor(engine);
  const graph = new RouteGraph(editor);
  const shell = new Shell('Test', ROUTES_CSS, '.shell { position: fixed; inset: 0; background: var(--surface) }');
  shell.root.append(graph.root);
  document.body.replaceChildren(shell.host);
  graph.refresh();
  const pointer = new Pointer(world);
  const run = (seconds) => {
    for (let frame = 0; frame < seconds * 60; frame++) engine.step();
    graph.refresh();
  };
  const click = () => {
    pointer.aim({ origin: [0, 0, 5], direction: [0, 0, -1] });
    run(0.1);
    pointer.press();
    pointer.release();
  };
  const routes = () =>
    world
      .query(behaviors.Routes)
      .flatMap((node) => node.get(behaviors.Routes).list.map((one) => `${one.output} ${one.input}`));
  Object.assign(window, { ...behaviors, Light, engine, world, editor, graph, door, button, lamp, run, click, routes });
}
