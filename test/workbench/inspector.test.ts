import { describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.ts';

describe('the inspector', () => {
  const browser = useBrowser('webgl2', { modules: { inspecting: 'test/workbench/page.ts' } });

  it('has a working row for each field of each component', async () => {
    const results = await browser.page.evaluate('inspecting.inspectEach()');
    // The first item of these cannot go a level deeper.
    expect(results.flatMap(({ name, faults }) => faults.map((fault) => `${name}: ${fault}`))).toEqual([
      expect.stringMatching(/^PanelList: .*nested items/),
      expect.stringMatching(/^PanelTree: .*at most 0/),
    ]);
    expect(
      results
        .filter(({ isShown }) => !isShown)
        .map(({ name }) => name)
        .sort(),
    ).toEqual([
      'Bake',
      'Baked',
      'Held',
      'Kept',
      'ModelInstance',
      'PrefabInstance',
      'Presence',
      'Skin',
      'X3D',
      'X3DScene',
    ]);
  });
});
