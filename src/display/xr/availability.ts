export type HeadsetMode = 'vr' | 'ar';

/** For the user: what is in the way, and what to do about it. */
const OBSTACLES = {
  insecure: ['Browsers keep headsets from pages on plain http', 'Open this page by https, or as localhost.'],
  'no-webxr': ['There is no WebXR here', "Use a headset's own browser, or Chrome or Edge with a headset attached."],
  forbidden: [
    'A permissions policy keeps headsets from this page',
    'If it is in a frame, that needs allow="xr-spatial-tracking".',
  ],
  'no-device': [
    'No headset was found',
    "Connect one and start its software, or open this page in the headset's own browser.",
  ],
  'no-passthrough': [
    'No device was found that shows a scene in the real world',
    'Use a headset with passthrough, or VR.',
  ],
  'no-renderer': ['Nothing draws this world', 'Add renderer() from "cyclorama/render".'],
  webgpu: [
    'This picture is drawn with WebGPU, and a headset needs WebGL2',
    'Reload with the headset connected, or choose the backend "webgl2".',
  ],
} as const;

export type Obstacle = keyof typeof OBSTACLES;
export type Availability =
  { available: true } | { available: false; obstacle: Obstacle; reason: string; remedy: string };

export function unavailable(obstacle: Obstacle): Availability {
  const [reason, remedy] = OBSTACLES[obstacle];
  return { available: false, obstacle, reason, remedy };
}

/** What can be told at once, with no word from a device. */
export function pageAvailability(canvas?: HTMLElement): Availability {
  if (typeof document === 'undefined') return unavailable('no-webxr');
  if (!isSecureContext) return unavailable('insecure');
  if (!navigator.xr) return unavailable('no-webxr');
  // A canvas that has a context of another kind gives none.
  return canvas instanceof HTMLCanvasElement && !canvas.getContext('webgl2')
    ? unavailable('webgpu')
    : { available: true };
}

/** Whether the page could begin a session, and draw to it from a canvas. */
export async function availabilityOf(mode: HeadsetMode, canvas?: HTMLElement): Promise<Availability> {
  const page = pageAvailability(canvas);
  // With no device, the backend is not what is in the way.
  if (!page.available && page.obstacle !== 'webgpu') return page;
  const missing = unavailable(mode === 'vr' ? 'no-device' : 'no-passthrough');
  try {
    return (await navigator.xr?.isSessionSupported(`immersive-${mode}`)) ? page : missing;
  } catch (error) {
    return error instanceof DOMException && error.name === 'SecurityError' ? unavailable('forbidden') : missing;
  }
}
