// With relative addresses, the page can be served from any folder. Most of its one script is three.js.
export default { base: "./", build: { chunkSizeWarningLimit: 1000 } };
