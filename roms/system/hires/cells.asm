; The zero-page cells of hi-res graphics.
;
; The pen is the dot that lines and shapes move on from. PEN_ROW, PEN_BYTE, PEN_BIT
; and PEN_COLOUR define it; refresh_pen derives the rest, because lo-res shares
; those cells and programs change the page between statements.

PEN_ROW          = $1D
PEN_BYTE         = $E5  ; the column div 7
PEN_BIT          = $D5  ; the column mod 7
PEN_COLOUR       = $1C  ; the colour pattern as it falls in PEN_BYTE
PEN_ROW_ADDRESS  = $26  ; 2 bytes
PEN_MASK         = $30  ; the dot's bit, and bit 7
PEN_COLOUR_FLIP  = $D4  ; EOR this into the pattern from one byte to the next

HIRES_COLUMN     = $E0  ; 2 bytes: the last coordinates given
HIRES_ROW        = $E2
HIRES_COLOUR     = $E4  ; HCOLOR's pattern
HIRES_PAGE       = $E6  ; $20 or $40

SHAPE_POINTER    = $1A  ; 2 bytes
SHAPE_SCALE      = $E7
SHAPE_TABLE      = $E8  ; 2 bytes
SHAPE_COLLISIONS = $EA
SHAPE_ROTATION   = $F9

; Scratch. No arithmetic runs while drawing, so some of it is the arithmetic's.
FILL_POINTER     = $D0  ; 2 bytes

LINE_WIDTH       = $D0  ; 2 bytes
LINE_HEIGHT      = $D2
LINE_BALANCE     = $8A  ; 2 bytes
LINE_STEPS       = $8C  ; 2 bytes
LINE_LEFTWARDS   = $8E  ; bit 0
LINE_DOWNWARDS   = $8F  ; bit 0

SHAPE_FLIPS      = $D0  ; bit 7: XDRAW
SHAPE_QUARTERS   = $D1  ; whole quarter turns of the rotation
SHAPE_COSINE     = $D2  ; of the rest of it, in 256ths, less one
SHAPE_SINE       = $D3  ; in 256ths
SHAPE_VECTORS    = $8A  ; what is left of the current byte
SHAPE_FORWARD    = $8B  ; fractions of a step
SHAPE_SIDEWAYS   = $8C
SHAPE_COUNT      = $8D
