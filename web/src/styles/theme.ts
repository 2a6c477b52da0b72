import { createTheme } from '@mantine/core';

const overlay = {
  // Mantine's lock adds a <style> element; base.css holds the page still instead.
  lockScroll: false,
  closeButtonProps: { 'aria-label': 'Close', iconSize: 20 },
  overlayProps: { backgroundOpacity: 0.45 },
  padding: 'lg',
};

/** Behaviour only. Colours and type are in theme.css. */
export const theme = createTheme({
  respectReducedMotion: true,
  cursorType: 'pointer',
  components: {
    Modal: { defaultProps: { ...overlay, xOffset: 8 } },
    Drawer: { defaultProps: { ...overlay, position: 'right', size: 640 } },
  },
});
