"""JavaScript and TypeScript, with JSX, as ES modules or CommonJS; Vue and Svelte components."""
