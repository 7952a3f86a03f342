; The Monitor's memory cells, and the hardware.
;
; Programs copy $F800-$FFFF to the language card and put something else beneath it, such as
; Integer BASIC. So the Monitor keeps to those 2K and to the cells below $50, and knows only the
; two addresses that start a BASIC. It has a few bytes to spare, and is written for size.

WINDOW_LEFT    = $20
WINDOW_WIDTH   = $21
WINDOW_TOP     = $22
WINDOW_BOTTOM  = $23    ; the first row below the window
CURSOR_COLUMN  = $24    ; from the window's left
CURSOR_ROW     = $25    ; from the screen's top
BLOCK_ROW      = $26    ; 2 bytes: the address of a lo-res row
TEXT_ROW       = $28    ; 2 bytes: the address of the cursor's row, plus the window's left
SCROLL_ROW     = $2A    ; 2 bytes: the row being filled by a scroll
LAST_COLUMN    = $2C    ; where HLINE ends
LAST_ROW       = $2D    ; where VLINE ends
BLOCK_MASK     = $2E    ; $0F or $F0: the half of a lo-res byte that a plot changes
OPERAND_LENGTH = $2F    ; an instruction's length, less 1
BLOCK_COLOUR   = $30    ; the lo-res colour, in both nibbles
COMMAND_MODE   = $31    ; the last of : . + - on a command line, or 0
VIDEO_MASK     = $32    ; $FF normal, $7F flashing, $3F inverse
PROMPT         = $33
COMMAND_INDEX  = $34    ; the next character of the command line
OUTPUT_KEPT_Y  = $35    ; hooks keep Y here too, so nothing that COUT1 calls may change it
OUTPUT_HOOK    = $36    ; 2 bytes (CSW)
INPUT_HOOK     = $38    ; 2 bytes (KSW)
MONITOR_PC     = $3A    ; 2 bytes
RANGE_START    = $3C    ; 2 bytes each: a command's addresses
RANGE_END      = $3E
DEPOSIT_AT     = $40
RANGE_TARGET   = $42
SAVED_A        = $45
SAVED_X        = $46
SAVED_Y        = $47
SAVED_P        = $48
SAVED_S        = $49
KEY_WAIT_COUNT = $4E    ; 2 bytes, which programs take as a random seed

; Cells that serve a second purpose.
SLOT_POINTER   = $00    ; 2 bytes, at power-on only
MONITOR_TEMP   = $35
LISTED_OPCODE  = $2C
OPERAND_FORM   = $2E
NAME_BITS_LOW  = $2C
NAME_BITS_HIGH = $2D
TAPE_SUM       = $2E

; Keys and screen characters have bit 7 set.
HIGH_BIT        = $80
KEY_CONTROL_C   = $83
KEY_BELL        = $87
KEY_LEFT        = $88
KEY_LINE_FEED   = $8A
KEY_RETURN      = $8D
KEY_CONTROL_S   = $93
KEY_RIGHT       = $95
KEY_CONTROL_X   = $98
KEY_ESCAPE      = $9B
KEY_SPACE       = $A0

INPUT_BUFFER     = $0200
TEXT_PAGE        = $0400
BREAK_VECTOR     = $03F0
RESET_VECTOR     = $03F2
RESET_CHECK      = $03F4    ; the vector's high byte XOR $A5, when it is valid
AMPERSAND_JUMP   = $03F5
CONTROL_Y_JUMP   = $03F8
NMI_JUMP         = $03FB
INTERRUPT_VECTOR = $03FE

KEYBOARD         = $C000    ; bit 7: a key is waiting
KEYBOARD_STROBE  = $C010
CASSETTE_OUT     = $C020
SPEAKER          = $C030
SHOW_GRAPHICS    = $C050
SHOW_TEXT        = $C051
SHOW_FULL        = $C052
SHOW_MIXED       = $C053
SHOW_PAGE_1      = $C054
SHOW_PAGE_2      = $C055
SHOW_LORES       = $C056
SHOW_HIRES       = $C057
ANNUNCIATORS     = $C058
CASSETTE_IN      = $C060
PADDLES          = $C064
PADDLE_TRIGGER   = $C070
RELEASE_CARD_ROM = $CFFF
BASIC_COLD_ENTRY = $E000
BASIC_WARM_ENTRY = $E003
