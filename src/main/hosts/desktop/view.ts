import { type BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron';
import type { ViewCommand } from '../../../shared/commands.ts';
import { updatePreferences, readPreferences } from '../../api/environment.ts';

const DEFAULT_SIZE = { width: 1360, height: 860 };
const ZOOM_FACTORS = [0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

/** Returns the saved window bounds, clamped to the work area of a connected display. */
export function restoreWindowBounds(): Rectangle {
  const { bounds } = readPreferences().window;
  const area = (bounds ? screen.getDisplayMatching(bounds) : screen.getPrimaryDisplay()).workArea;
  const fitAxis = (start: 'x' | 'y', length: 'width' | 'height'): [number, number] => {
    const size = Math.min((bounds ?? DEFAULT_SIZE)[length], area[length]);
    const maxOffset = area[length] - size;
    const offset = bounds ? Math.max(0, Math.min(bounds[start] - area[start], maxOffset)) : Math.floor(maxOffset / 2);
    return [area[start] + offset, size];
  };
  const [[x, width], [y, height]] = [fitAxis('x', 'width'), fitAxis('y', 'height')];
  return { x, y, width, height };
}

function saveViewState(window: BrowserWindow): void {
  try {
    updatePreferences({
      window: {
        bounds: window.getNormalBounds(),
        maximised: window.isMaximized(),
        zoom: window.webContents.getZoomFactor(),
        theme: nativeTheme.themeSource,
      },
    });
  } catch {
    // A full disk must not keep the window from closing.
  }
}

export function applyViewCommand(window: BrowserWindow, command: ViewCommand): void {
  const { webContents } = window;
  // Chromium stores the logarithm, so the returned factor has a rounding error.
  const zoom = Number(webContents.getZoomFactor().toFixed(2));
  if (command === 'zoomIn') webContents.setZoomFactor(ZOOM_FACTORS.find((step) => step > zoom) ?? zoom);
  else if (command === 'zoomOut') webContents.setZoomFactor(ZOOM_FACTORS.findLast((step) => step < zoom) ?? zoom);
  else if (command === 'zoomReset') webContents.setZoomFactor(1);
  else nativeTheme.themeSource = command;
  saveViewState(window);
}

/** Applies view commands from the mouse wheel and the renderer, and saves the view state on close. */
export function watchViewState(window: BrowserWindow): void {
  const { webContents } = window;
  webContents.on('zoom-changed', (_event, direction) =>
    applyViewCommand(window, direction === 'in' ? 'zoomIn' : 'zoomOut'),
  );
  webContents.ipc.on('view', (_event, command: ViewCommand) => applyViewCommand(window, command));
  window.on('close', () => saveViewState(window));
}
