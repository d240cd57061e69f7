import fc from 'fast-check';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { Change } from '../../src/core/journal.ts';
import { GroupMaterial, Mesh } from '../../src/scene/components.ts';
import { expectNear, seeded } from './checks.ts';
import { anyEdits, apply, createStage, describeNode, Link, nodesOf, plain } from './edits.ts';

/** Runs of edits. After each, some readers catch up, and it may be undone. */
const rounds = fc.array(
  fc.record({ edits: anyEdits, undo: fc.constantFrom('no', 'no', 'now', 'later'), readers: fc.nat(3) }),
  { minLength: 1, maxLength: 6 },
);

function play(stage, script, afterRound: (readers: number) => void) {
  const toUndo = [];
  for (const { edits, undo, readers } of script) {
    if (undo === 'no') {
      apply(stage, edits);
      toUndo.pop()?.revert();
    } else {
      toUndo.push(stage.world.transaction(() => apply(stage, edits)));
      if (undo === 'now') toUndo.pop().revert();
    }
    afterRound(readers);
  }
  afterRound(3);
}

function rebuiltMatrix(node): Matrix4 {
  return node ? rebuiltMatrix(node.parent).multiply(new Matrix4().fromArray(node.matrix)) : new Matrix4();
}

const FACTS = {
  name: Change.Name,
  visible: Change.Visible,
  tags: Change.Tags,
  properties: Change.Properties,
  position: Change.Position,
  rotation: Change.Rotation,
  scale: Change.Scale,
  parent: Change.Parent,
};

/** Copies from the world only what its cursor names, as a peer or a saved file would. */
function createReplica(world) {
  const cursor = world.cursor();
  const [nodes, assets] = [new Map(), new Map()];
  const copyFields = (to, from, keys) => {
    for (const key of keys) to[key] = plain(world, from[key]);
    return to;
  };
  const catchUp = () => {
    const changes = cursor.take();
    for (const id of changes.removed) expect(nodes.delete(id)).toBe(true);
    changes.forEachNode((node, bits) => {
      const now = describeNode(node);
      expect(nodes.has(node.id)).toBe(!(bits & Change.Created));
      if (bits & Change.Created) nodes.set(node.id, now);
      for (const [key, bit] of Object.entries(FACTS)) if (bits & bit) nodes.get(node.id)[key] = now[key];
    });
    for (const [type, byNode] of changes.components) {
      const { name } = type.schema;
      for (const [node, keys] of byNode) {
        const { components } = nodes.get(node.id);
        if (node.has(type)) components[name] = copyFields(components[name] ?? {}, node.get(type), keys);
        else delete components[name];
      }
    }
    for (const asset of changes.releasedAssets.keys()) expect(assets.delete(asset)).toBe(true);
    for (const asset of changes.addedAssets) assets.set(asset, plain(world, asset.values));
    for (const [asset, keys] of changes.editedAssets) copyFields(assets.get(asset), asset.values, keys);
  };
  return { nodes, assets, catchUp };
}

describe('after any run of edits', () => {
  test('each world transform is the product of the local ones above it', () => {
    const property = fc.property(rounds, (script) => {
      const stage = createStage();
      const cursor = stage.world.cursor({ moves: true });
      play(stage, script, (readers) => {
        if (readers & 1) cursor.take();
        if (!(readers & 2)) return;
        for (const node of nodesOf(stage.world).reverse()) expectNear(node.worldMatrix, rebuiltMatrix(node).elements);
      });
    });
    fc.assert(property, seeded(100));
  });

  test('a reader that copies only the nodes marked as moved holds every drawn transform', () => {
    const property = fc.property(rounds, (script) => {
      const stage = createStage();
      const cursor = stage.world.cursor({ moves: true, drawn: true });
      const copies = new Map();
      play(stage, script, (readers) => {
        if (!(readers & 1)) return;
        cursor.take().forEachNode((node, bits) => {
          if (bits & (Change.Created | Change.Moved)) copies.set(node, node.drawnMatrix);
        });
        for (const node of nodesOf(stage.world)) expectNear(copies.get(node), node.drawnMatrix, 0);
      });
    });
    fc.assert(property, seeded(100));
  });

  test('a private pose is drawn as the same shared pose would be', () => {
    const property = fc.property(anyEdits, fc.nat(), (edits, choice) => {
      const stage = createStage();
      apply(stage, edits);
      const nodes = nodesOf(stage.world).map((node) => node.clearOverride());
      fc.pre(nodes.length > 0);
      const node = nodes[choice % nodes.length];
      const rotation = new Quaternion().setFromAxisAngle(new Vector3(0, 0.6, 0.8), choice).toArray();
      const shared = nodes.map((each) => each.worldMatrix);
      node.override({ position: [1, 2, 3], rotation });
      const drawn = nodes.map((each) => each.drawnMatrix);
      expect(nodes.map((each) => each.worldMatrix)).toEqual(shared);
      node.setPosition(1, 2, 3).setRotation(...rotation);
      expect(nodes.map((each) => each.worldMatrix)).toEqual(drawn);
    });
    fc.assert(property, seeded(60));
  });

  test('asset counts equal a recount', () => {
    const property = fc.property(rounds, (script) => {
      const stage = createStage();
      const { world, geometries, materials, textures } = stage;
      play(stage, script, () => {
        const direct = nodesOf(world).flatMap((node) => [
          node.get(Mesh)?.geometry,
          node.get(Mesh)?.material,
          node.get(GroupMaterial)?.material,
          ...(node.get(Link)?.spares ?? []),
        ]);
        const maps = materials
          .filter((material) => direct.includes(material))
          .flatMap(({ values }) => [values.colorMap?.texture, values.emissiveMap?.texture]);
        const uses = [...direct, ...maps].filter(Boolean);
        for (const asset of [...geometries, ...materials, ...textures]) {
          expect(world.assets.uses(asset)).toBe(uses.filter((used) => used === asset).length);
        }
        expect(world.assets.size).toBe(new Set(uses).size);
      });
      world.clear();
      // An asset that still had a watcher would keep its world alive.
      expect([...geometries, ...materials, ...textures].flatMap((asset) => asset.watchers)).toEqual([]);
    });
    fc.assert(property, seeded(100));
  });

  test('two replicas, each fed from its own cursor at its own rate, equal the world', () => {
    const property = fc.property(rounds, (script) => {
      const stage = createStage();
      const { world } = stage;
      const replicas = [createReplica(world), createReplica(world)];
      play(stage, script, (readers) => {
        for (const [index, { nodes, assets, catchUp }] of replicas.entries()) {
          if (!(readers & (1 << index))) continue;
          catchUp();
          expect(Object.fromEntries(nodes)).toEqual(
            Object.fromEntries(nodesOf(world).map((node) => [node.id, describeNode(node)])),
          );
          expect(assets.size).toBe(world.assets.size);
          for (const asset of world.assets) expect(assets.get(asset)).toEqual(plain(world, asset.values));
        }
      });
    });
    fc.assert(property, seeded(100));
  });

  test('ids are unique and find their nodes, and each node is among the children of its parent', () => {
    const property = fc.property(rounds, (script) => {
      const stage = createStage();
      const { world } = stage;
      const owners = new Map();
      play(stage, script, (readers) => {
        const nodes = nodesOf(world);
        expect(nodes.length).toBe(world.size);
        for (const node of nodes) {
          if (!owners.has(node.id)) owners.set(node.id, node);
          expect(owners.get(node.id) === node && (node.parent?.children ?? world.roots).includes(node)).toBe(true);
        }
        if (!(readers & 1)) return;
        for (const [id, node] of owners) expect(world.byId(id) === (node.alive ? node : undefined)).toBe(true);
      });
    });
    fc.assert(property, seeded(60));
  });
});
