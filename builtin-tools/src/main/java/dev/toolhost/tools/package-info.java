/** The built-in tools, one package per family. */
@NullMarked
package dev.toolhost.tools;

import org.jspecify.annotations.NullMarked;
