/**
 * What the file and notebook tools share: loading a file, changing it safely, and showing the
 * change.
 */
@NullMarked
package dev.toolhost.tools.text;

import org.jspecify.annotations.NullMarked;
