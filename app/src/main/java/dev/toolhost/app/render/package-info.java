/** Turns outcomes and listings into text, JSON or YAML. */
@NullMarked
package dev.toolhost.app.render;

import org.jspecify.annotations.NullMarked;
