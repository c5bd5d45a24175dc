/** Keeps results within their size limit, by moving large ones to private files. */
@NullMarked
package dev.toolhost.runtime.spill;

import org.jspecify.annotations.NullMarked;
