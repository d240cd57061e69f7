#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { messageOf } from '../core/errors.ts';
import { withDeviceFlags } from './devices/flags.ts';
import {
  parseCount,
  parseDuration,
  parseFov,
  parseLength,
  parseMegabytes,
  parsePoint,
  parsePort,
  parseRate,
  parseSize,
  parseTime,
} from './flags.ts';
import { finish } from './output.ts';

const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const SCENE =
  'a model or world file, a folder or zip of models, a script module or a bundled demo (bay, campfire, city, gathering, harbour, mechanism, museum, parade, playground, portals, showroom, valley)';

const program = new Command('cyclorama')
  .description('Open, inspect, draw and share 3D scenes.')
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: () => {} });

function sceneCommand(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option('--root <dir>', "the folder that a scene's references may reach (default: the scene's own)")
    .addOption(new Option('--units <unit>', "the unit of a file's coordinates").choices(['mm', 'cm', 'm', 'in', 'ft']))
    .addOption(new Option('--up <axis>', "a file's up axis").choices(['y', 'z']))
    .option('--no-cache', 'parse every file afresh, and keep nothing')
    .option('--allow-network', "let a scene's references reach the network")
    .option('--allow-scripts', 'run the scripts that a world file names, which can do all that you can');
}

function servingCommand(name: string, description: string): Command {
  return withDeviceFlags(sceneCommand(name, description))
    .option('--port <n>', 'the port to listen on; 0 takes any free one (default: 4360 if it is free)', parsePort)
    .option('--host', 'open it to the network over HTTPS, and print a QR code')
    .option('--bind <address>', "as --host, on one of this machine's addresses only")
    .option('--cert <file>', 'a certificate in PEM (default with --host: a self-signed one, which is kept)')
    .option('--key <file>', 'its private key');
}

function backendOption(): Option {
  return new Option('--backend <name>', 'the graphics API').choices(['auto', 'webgpu', 'webgl2']).default('auto');
}

const displayOption = new Option(
  '--display <file>',
  "a display file (ours, SGCT's or MPCDI), or a preset (wall, tiled-wall, l, cave3 to cave6, dome, cylinder, equirectangular)",
);
const stereoOption = new Option('--stereo <mode>', "how to show two eyes, in place of the display's own way").choices(
  'none side-by-side top-bottom interleaved anaglyph windows'.split(' '),
);
const swapEyesOption = new Option('--swap-eyes', "give each eye the other's picture");

// Each command is imported when it runs, so that `info` pays for no browser, bundler or renderer.
servingCommand('view', 'serve the viewer, print its address and open it')
  .argument('[scenes...]', SCENE)
  .option('--no-open', 'do not open a browser')
  .option('--no-occlusion', 'start with occlusion culling off')
  .option('--no-lod', 'start with everything at full detail')
  .option('--no-governor', 'never trade quality for frame rate')
  .addOption(backendOption())
  .addOption(displayOption)
  .addOption(stereoOption)
  .addOption(swapEyesOption)
  .option('--test-pattern', "with --display, start with a grid, each screen's name and its eye")
  .option('--join <link>', 'with --display, be one participant in the room at this link')
  .option('--name <name>', "with --join, what the others see (default: the display's name)")
  .option('--secret <word>', 'with --display, the secret part of its address (default with --host: one that is kept)')
  .option(
    '--barrier-timeout <ms>',
    'with --display, how long a frame waits for a wall (default: 250)',
    parseCount(15_000),
  )
  .option('--no-devices', 'with --display, contact none of the trackers that its file names')
  .option('--check-sync', "with --display, compare each wall's state with the leader's at each frame, which is slow")
  .action(async (scenes, flags) => (await import('./commands/view.ts')).view(scenes, flags));

program
  .command('wall')
  .description("open this machine's windows of a display, and keep them open")
  .argument('<leader>', 'the address that `view --display` printed')
  .option('--machine <name>', "the display file's name for this machine (default: its host name and addresses)")
  .action(async (leader, flags) => (await import('./commands/wall.ts')).wall(leader, flags));

servingCommand('serve', 'host a scene as a lasting world that several people are in')
  .argument('<scene>', SCENE)
  .option('--data <dir>', 'where the rooms and the secret of their links are kept (default: cyclorama-data/SCENE)')
  .option('--room <names>', 'the rooms, with commas between (default: main)', (text, earlier: string[] = []) => [
    ...earlier,
    ...text.split(',').map((name) => name.trim()),
  ])
  .addOption(
    new Option(
      '--guests <role>',
      'the role of a visitor with no secret link (default: participant, but none with --host or --public-url)',
    ).choices(['host', 'participant', 'spectator', 'none']),
  )
  .option('--new-links', 'make new secret links, and end the old ones')
  .option('--public-url <url>', 'the address by which people reach it through a proxy; it may have a path')
  .option('--no-tls', 'with --host, leave HTTPS to a proxy on another machine')
  .option('--capacity <n>', 'the most people in a room (default: 1000)', parseCount(1024))
  .option('--store-limit <mb>', 'refuse changes once the store holds this many megabytes', parseMegabytes)
  .option('--record <path>', 'record each room from its start, to this .run file or into this folder')
  .option('--bots <n>', 'have this many clients walk about in the first room', parseCount(1000))
  .addOption(
    new Option('--log <level>', 'what to log').choices(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  )
  .action(async (scene, flags) => (await import('./commands/serve.ts')).serve(scene, flags));

sceneCommand('info', 'load a scene with no browser, and report on it')
  .argument('<scene>', SCENE)
  .option('--json', 'print JSON')
  .option('--time <s>', 'simulate this many seconds first', parseTime)
  .option('--node <name>', 'also report the world pose of the node with this name or path')
  .action(async (scene, flags) => (await import('./commands/info.ts')).info(scene, flags));

sceneCommand('render', 'draw a scene to a picture or a movie with a headless browser')
  .argument('<scene>', SCENE)
  .requiredOption('-o, --output <file>', 'the .png, .webm or .mp4 to write')
  .option('--size <WxH>', 'in pixels (default: 1280x720)', parseSize)
  .option('--eye <x,y,z>', "where the camera is; with --display, the room's origin", parsePoint)
  .option('--target <x,y,z>', 'the point that it looks at', parsePoint)
  .option('--fov <deg>', 'its vertical field of view', parseFov)
  .option('--camera <name>', "look through one of the scene's cameras")
  .addOption(displayOption)
  .option(
    '--head <x,y,z>',
    "with --display, where the head is in the room, in metres (default: the display's)",
    parsePoint,
  )
  .addOption(stereoOption)
  .addOption(swapEyesOption)
  .option('--test-pattern', "with --display, draw a grid, each screen's name and its eye in place of the scene")
  .option('--time <s>', 'simulate this many seconds first', parseTime)
  .option('--duration <s>', "a movie's length (default: to suit its camera)", parseDuration)
  .option('--fps <n>', 'its frames a second, as in 25, 29.97 or 30000/1001 (default: 30)', parseRate)
  .option(
    '--path <file|names>',
    'fly the camera through the points of a JSON file, or through nodes named with commas between',
  )
  .option('--tour', "fly it through the scene's slides, or else its viewpoints")
  .option('--turntable', 'take it once round the scene, or from --eye round --target')
  .addOption(
    new Option('--quality <level>', "a movie's compression (default: normal)").choices(['draft', 'normal', 'high']),
  )
  .option('--no-sound', 'make a silent movie')
  .option('--json', 'print statistics as JSON')
  .option('--no-occlusion', 'turn occlusion culling off')
  .option('--no-lod', 'draw everything at full detail')
  .addOption(backendOption())
  .action(async (scene, flags) => (await import('./commands/render.ts')).render(scene, flags));

sceneCommand('convert', 'write a scene as glTF, GLB, OBJ, STL, a world file or a zip')
  .argument('<in>', SCENE)
  .argument('<out>', 'the file to write: .gltf, .glb, .scene, .obj, .stl, .world.json or .zip')
  .option('--time <s>', 'simulate this many seconds first', parseTime)
  .option('--node <name>', 'write only the node with this name or path, and what is below it')
  .action(async (input, output, flags) => (await import('./commands/convert.ts')).convert(input, output, flags));

sceneCommand('bake', 'path-trace lightmaps and probes into a world file, with no GPU')
  .argument('<scene>', SCENE)
  .requiredOption('-o, --output <file>', 'the .world.json or .zip to write')
  .addOption(
    new Option('--quality <level>', 'how many texels and paths').choices(['draft', 'normal', 'high']).default('normal'),
  )
  .option('--texel <m>', "the side of a texel (default: to suit the scene's extent)", parseLength)
  .option('--samples <n>', 'paths for each texel (default: 48, 128 or 512)', parseCount(1_000_000, 1))
  .option('--bounces <n>', 'the most bounces; 0 is direct light alone', parseCount(1000))
  .option('--no-denoise', 'keep the light as it was traced')
  .option('--threads <n>', 'how many cores to use (default: all)', parseCount(1024, 1))
  .option('--json', 'print figures as JSON')
  .action(async (scene, flags) => (await import('./commands/bake.ts')).bake(scene, flags));

withDeviceFlags(program.command('devices'))
  .description('show what trackers and other lab devices report, or record it')
  .argument('[file]', 'the same as --devices')
  .option('--json', 'print one line of JSON a report')
  .option('--record <file>', 'also write a recording, which must be new')
  .option('--replay <file>', 'play a recording once')
  .option('--root <dir>', "the folder that a device file's recordings may be in (default: its own)")
  .action(async (file, flags) => (await import('./commands/devices.ts')).devices(file, flags));

program
  .command('doctor')
  .description('check the browser, the GPU, ports and optional parts, and say what to do about each')
  .option('--port <n>', 'the port that you mean to serve on (default: 4360)', parsePort)
  .option('--json', 'print JSON')
  .action(async (flags) => (await import('./commands/doctor.ts')).doctor(flags));

program
  .command('schema')
  .description('print the JSON Schema of world files')
  .argument('[script]', "a script module, whose plugins' components are included")
  .action(async (script) => (await import('./commands/schema.ts')).schema(script));

program
  .command('blender-addon')
  .description('write the Blender add-on as a zip, for Blender to install')
  .argument('[out]', 'the file to write', 'cyclorama-blender.zip')
  .action(async (output) => (await import('./commands/blender-addon.ts')).blenderAddon(output));

try {
  await program.parseAsync();
  await finish(0);
} catch (error) {
  const { code, exitCode } = (error ?? {}) as { code?: string; exitCode?: number };
  if (exitCode === 0 || code === 'commander.help') await finish(exitCode ?? 0);
  else await finish(1, messageOf(error).replace(/^error: /, ''));
}
