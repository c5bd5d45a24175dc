/**
 * Jupyter notebooks: changing one cell without touching any other byte, and showing cells as text.
 */
@NullMarked
package dev.toolhost.tools.notebook;

import org.jspecify.annotations.NullMarked;
