/** Strokes on a 24 by 24 grid. */
const PATHS = {
  open: 'M3 18V6a1 1 0 0 1 1-1h5l2 2.5h8a1 1 0 0 1 1 1V11M3 18l2.7-7H22l-2.6 7.3a1 1 0 0 1-1 .7H4a1 1 0 0 1-1-1',
  save: 'M5 4h11l4 4v11a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1M8 4v5h7V4M7.5 20v-6.5h9V20',
  orbit:
    'M15 10a3 3 0 1 1-6 0 3 3 0 0 1 6 0M5.5 9.8C3.6 10.6 2.5 11.7 2.5 13c0 2.4 4 4.4 9.5 4.5M18.5 9.8c1.9.8 3 1.9 3 3.2 0 1.7-2.2 3.2-5.5 4M9.5 14.8l2.8 2.7-2.8 2.7',
  fly: 'M21 3 3 10.5l7.5 3 3 7.5zM21 3 10.5 13.5',
  walk: 'M15 4.6a1.6 1.6 0 1 1-3.2 0 1.6 1.6 0 0 1 3.2 0M7 12.5l1.5-3 4-1.3 2 3.3 3 1.2M12.5 8.2 11 14.5l3 2.7.7 4.3M11 14.5l-1.2 3.6L7 21.3',
  frame: 'M3.5 11.5 12 4l8.5 7.5M6 9.5V20h4v-5.5h4V20h4V9.5',
  views:
    'M2.5 12C5 7.5 8.3 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.8 6.5-9.5 6.5s-7-2-9.5-6.5M14.8 12a2.8 2.8 0 1 1-5.6 0 2.8 2.8 0 0 1 5.6 0',
  wireframe: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9M4 16.5l8-4.5 8 4.5M12 3v9',
  ruler: 'M3 16 16 3l5 5L8 21zM6.3 12.7l2 2M9.5 9.5l3 3M12.7 6.3l2 2',
  timeline: 'M3 6a1 1 0 0 1 1-1h16a1 1 0 0 1 1 1v12a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1zM10 9l5 3-5 3z',
  play: 'M8 5l11 7-11 7z',
  pause: 'M8.5 5.5v13M15.5 5.5v13',
  loop: 'M4 12v-1a4 4 0 0 1 4-4h12M17 4l3 3-3 3M20 12v1a4 4 0 0 1-4 4H4M7 14l-3 3 3 3',
  statistics: 'M5 20v-7M12 20V4M19 20V9',
  visibility: 'M12 3.5 21 8l-9 4.5L3 8zM3 12l9 4.5 9-4.5M3 16l9 4.5 9-4.5',
  screenshot:
    'M4 7.5h3.5L9 5h6l1.5 2.5H20a1 1 0 0 1 1 1V18a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1V8.5a1 1 0 0 1 1-1M15.2 13a3.2 3.2 0 1 1-6.4 0 3.2 3.2 0 0 1 6.4 0',
  fullscreen: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  sound: 'M4 9.5h3.5L12 5.5v13l-4.5-4H4zM15.5 9a4.2 4.2 0 0 1 0 6M18.2 6.3a8 8 0 0 1 0 11.4',
  mute: 'M4 9.5h3.5L12 5.5v13l-4.5-4H4zM16 9.5l5 5M21 9.5l-5 5',
  people:
    'M12 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0M3 19.5c0-3.3 2.5-5.5 6-5.5s6 2.2 6 5.5M15.5 5.3a3 3 0 0 1 0 5.4M17.5 14.4c2.1.7 3.5 2.6 3.5 5.1',
  chat: 'M5 5h14a1.5 1.5 0 0 1 1.5 1.5v8.5a1.5 1.5 0 0 1-1.5 1.5h-8L7 20v-3.5H5A1.5 1.5 0 0 1 3.5 15V6.5A1.5 1.5 0 0 1 5 5',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21',
  silenced: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21M4 3.5l16 17',
  point: 'M4 20l9-9M18.5 7.5a2 2 0 1 1-4 0 2 2 0 0 1 4 0M16.5 2v1M22 7.5h-1M16.5 13v-1M11 7.5h1',
  remove: 'M13 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0M4 19.5c0-3.3 2.5-5.5 6-5.5s6 2.2 6 5.5M17 7l4 4M21 7l-4 4',
  send: 'M4 12h15M13 6l6 6-6 6',
  warning: 'M12 4 2.5 20h19zM12 10v4.5M12 17.2v.1',
  help: 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M9.5 9.7a2.5 2.5 0 1 1 3.7 2.2c-.8.4-1.2.9-1.2 1.8M12 16.7v.1',
  close: 'M6.5 6.5l11 11M17.5 6.5l-11 11',
  drop: 'M12 4v11M7.5 10.5 12 15l4.5-4.5M4 15v4a1 1 0 0 0 1 1h14a1 1 0 0 0 1-1v-4',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'path')).setAttribute('d', PATHS[name]);
  return svg;
}
