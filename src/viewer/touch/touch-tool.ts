import { Vector3 } from 'three';
import { Stylus } from '../../haptics/components.ts';
import { Haptics } from '../../haptics/service.ts';
import type { Node } from '../../index.ts';
import { spawnMarkers } from '../../input/rig/markers.ts';
import { living, place, placementOf } from '../../scene/placement.ts';
import { element } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';
import { addPlugin } from '../stage/plugins.ts';
import type { Tool, Toolbar } from '../ui/toolbar.ts';

/** In the hand's metres, from the eye to the middle of the workspace. */
const ARM = 0.3;

/** Lends a stylus to a scene that has none. It keeps to the view, so a force device's axes are the screen's. */
export class TouchTool {
  readonly hint = element(
    'div',
    { class: 'sound-notice surface', role: 'status', hidden: '' },
    'Hold on a surface to press it. Turn the wheel to press harder.',
  );
  readonly tool: Tool = {
    icon: 'stylus',
    label: 'Touch',
    key: '9',
    offered: () => this.#offered,
    pressed: () => this.#wanted,
    run: () => {
      this.#wanted = !this.#wanted;
    },
  };
  #wanted = false;
  #offered = false;
  #tried = false;
  #node: Node | null = null;

  /** At each frame. */
  follow({ engine, stage, play }: Session, toolbar: Toolbar): void {
    const { world, observer } = engine;
    let node = this.#node?.world === world ? living(this.#node) : null;
    const offered = !play.active && !world.query(Stylus).some((own) => own !== node);
    if (offered !== this.#offered) {
      this.#offered = offered;
      toolbar.refresh();
    }
    const isOn = offered && this.#wanted;
    // Once it has been followed, the hint would only cover the force.
    this.#tried = node !== null && (this.#tried || Boolean(engine.extensions(Haptics).at(-1)?.state(node)?.touching));
    const needsHint = isOn && !this.#tried;
    if (this.hint.hidden === needsHint) this.hint.hidden = !needsHint;
    if (!isOn || !observer.camera) {
      node?.destroy();
      return;
    }
    if (!node) {
      node = this.#node = spawnMarkers(world, 'stylus').add(Stylus());
      for (const name of ['ui', 'haptics'] as const)
        addPlugin(engine, name).catch((error) => engine.reporter.error(error));
    }
    const [{ position, rotation, sector }, { focus: distance }] = [placementOf(observer.camera), stage.pose];
    place(node, { position: position.add(new Vector3(0, 0, -distance).applyQuaternion(rotation)), rotation, sector });
    if (node.scale[0] !== distance / ARM) node.setScale(distance / ARM);
  }
}
