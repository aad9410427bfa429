"""Component files: Vue, Svelte and Astro, which start at `produce`, and Angular's templates.

A file is translated to plain TypeScript. Its scripts stay where they are, and its template follows
them as code that uses the same names:

    <li v-for="item in items">{{ item.name }}</li>    for (const item of items) { [item.name] }

TypeScript's own walk reads that, and the template's sites are then moved back to their places.
"""
