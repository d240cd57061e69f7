// What to try, for each thing that can hold a frame up.

/** By plugin. */
export const FOR_SYSTEMS: ReadonlyMap<string, string> = new Map([
  [
    'physics',
    'Let bodies sleep, and give moving ones boxes, spheres or hulls in place of meshes. The view "colliders" shows what is awake.',
  ],
  ['agents', 'Use fewer agents, have them share destinations, or raise NavSettings.cellSize.'],
  ['particles', "Lower the emitters' rates or the particles' lives."],
  ['animation', 'Play fewer clips at once, or hang fewer nodes on joints.'],
  ['behavior', 'Stop the time sensors that nobody sees, and shorten chains of routes.'],
  ['audio', 'Lower the options "voices" and "rays", or set muffling to 0 on far sounds.'],
  ['events', 'A listener of events is slow, or very many are sent. Send fewer, or do less for each.'],
  ['timer', 'Spread that work over several frames, or run it less often.'],
]);

export const FOR_A_SYSTEM =
  "Do less there at each frame: keep what a query found, or read only what changed from a cursor. The browser's profiler shows the lines.";

/** By the renderer's pass: what it is doing, and what to try. */
export const FOR_PASSES = {
  changes: [
    "Taking in the world's changes",
    'Move one parent in place of many nodes, and reuse nodes and geometry in place of making new ones at each frame.',
  ],
  culling: [
    'Culling',
    'Use fewer views, portals and tiny meshes, bring Camera.far nearer, or try the switch "occlusion".',
  ],
  lights: ['Placing the lights', 'Give lights a range, move fewer of them, or bake those that stand still.'],
  features: ['Work for the sky, water, plants or impostors', "Lower the quality, or slow the sky's clock."],
  shadows: [
    'Drawing shadows',
    'Have fewer lights cast shadows, set castShadow to false on small meshes, or lower the feature shadowSize.',
  ],
  uploads: [
    'Sending tables and textures to the GPU',
    'Edit fewer or smaller textures at each frame, and move fewer nodes.',
  ],
  builds: [
    'Building shaders and sending geometry',
    'Await engine.precompile() before the start, and replace less geometry at each frame.',
  ],
  asides: [
    'Drawing reflections, probes, windows and camera textures',
    'Use fewer or smaller ones, draw them less often, or lower the feature reflections.',
  ],
} as const;

export const FOR_DRAWS =
  'Meshes share a draw when their textures and kind of material are equal: put images in one atlas, and tint with Look.';
export const FOR_TRIANGLES = 'Keep levels of detail on, raise pixelError, or simplify the largest meshes.';
export const FOR_PIXELS =
  'Lower resolutionScale or the quality, or use fewer lights and blended layers. The view "overdraw" shows where those pile up.';
export const FOR_A_PASS = 'Give its steps a smaller scale, leave it out with PassOrder, or lower resolutionScale.';
export const FOR_THE_PAGE =
  "Look for other scripts, layout or garbage collection with the browser's profiler. A display or a power saver may also cap the rate.";
export const IN_SOFTWARE = "The processor is doing the GPU's work here: turn on the browser's graphics acceleration.";
