// Installs a browser for the tests if the machine has none.
import { existsSync } from 'node:fs';
import { findBrowser } from '../dist/cli/browser.js';
import { node, run } from './tools.mjs';

try {
  findBrowser();
} catch (error) {
  if (process.env.CYCLORAMA_BROWSER) throw error;
  console.error('The tests need a browser, and there is none. Installing Chromium.');
  // Ubuntu also has apt, but its Chromium is a snap, which does not install in containers.
  const isDebian = existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release');
  if (isDebian && process.getuid() === 0) {
    process.env.DEBIAN_FRONTEND = 'noninteractive';
    run('apt-get', ['update']);
    run('apt-get', ['install', '-y', '--no-install-recommends', 'chromium', 'libegl1', 'libgles2', 'libgl1-mesa-dri']);
  } else {
    node('node_modules/playwright-core/cli.js', 'install', '--no-shell', 'chromium');
  }
  findBrowser();
}
