"""What the snapshot found out about an element's layout and look. The script gets its constants from here."""

BLOCK = 1 << 0
BESIDE = 1 << 1  # a box that shares a line with its siblings: an inline block, or an item in a row
INLINE = 1 << 2
KEEPS_LINES = 1 << 3
TYPED = 1 << 4  # all of its text is set like code: in a fixed-width font, with its spaces kept
AFTER_GAP = 1 << 5
AFTER_BREAK = 1 << 6
STRUCK = 1 << 7
RAISED = 1 << 8
LOWERED = 1 << 9
UNSELECTABLE = 1 << 10
FIXED = 1 << 11
COLLAPSED = 1 << 12
TRANSPARENT = 1 << 13
ARIA_HIDDEN = 1 << 14
SLIDE = 1 << 15
NOTE = 1 << 16  # a footnote that pops up
APART = 1 << 17  # a post or a slide, which is ruled off from the one before
