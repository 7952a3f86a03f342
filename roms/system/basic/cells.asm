; The interpreter's memory.
;
; Upwards from $0800: a zero byte, the program, simple variables, arrays, free
; space, strings, HIMEM. Pairs are low byte first. Programs and disk systems read
; and rewrite the cells of the first three groups, so those addresses are fixed.

; The bounds of storage
PROGRAM_START    = $67
VARIABLES_START  = $69    ; LOMEM
ARRAYS_START     = $6B
ARRAYS_END       = $6D    ; the first free byte
STRINGS_START    = $6F    ; the lowest byte of any string
MEMORY_END       = $73    ; HIMEM
PROGRAM_END      = $AF

; The state of a run
TEXT_POINTER     = $B8    ; the operand of the LDA in CHRGOT
CURRENT_LINE     = $75    ; the high byte is $FF in a direct command
STOPPED_LINE     = $77    ; where CONT goes on
STATEMENT_TEXT   = $79    ; the byte before the running statement; page 0 forbids CONT
STATEMENT_STACK  = $F8    ; S when it began, so the top of the FOR and GOSUB frames
DATA_LINE        = $7B
DATA_POINTER     = $7D    ; just after the last item read
ERROR_TRAP       = $D8    ; bit 7: ONERR is active
ERROR_LINE       = $DA
ERROR_TEXT       = $DC
ERROR_CODE       = $DE
ERROR_STACK      = $DF
HANDLER_TEXT     = $F4    ; the line number after ONERR GOTO

; Settings and results
WARM_START_JUMP  = $00
USR_JUMP         = $0A
VALUE_TYPE       = $11    ; $FF string, 0 number
INTEGER_FLAG     = $12    ; $80 after PTRGET has found an integer
LINE_NUMBER      = $50
ADDRESS          = $50    ; the same pair, when it holds an address
VARIABLE_NAME    = $81    ; bit 7 of its bytes: real 0,0; integer 1,1; string 0,1; function 1,0
VARIABLE_POINTER = $83    ; the value of the last variable found
LINE_POINTER     = $9B
DESCRIPTOR       = $A0    ; a string's value is the address of its length and address
RUN_ONLY         = $D6    ; bit 7: every command acts as RUN
OUTPUT_DELAY     = $F1    ; 256 - SPEED
TRACING          = $F2    ; bit 7
FLASH_BIT        = $F3

; Strings that no variable owns yet
TEMPORARIES_END  = $52
TEMPORARIES      = $55    ; three descriptors
NEW_LENGTH       = $61    ; of the string being made
LEFT_DESCRIPTOR  = $0F    ; a pair: a string operator's left operand, while it is applied

; Copying and allocation
COPY_FROM        = $5E
COPY_TO          = $71
SPACE_WANTED     = $53    ; the pair that STRINGS_START must not be below

; The arguments of move_block_up, which only machine code calls
BLOCK_START      = $9B
BLOCK_END        = $96
BLOCK_TARGET     = $94

; Assignment, READ, INPUT and GET
TARGET           = $85    ; where the value goes
TARGET_TYPE      = $87
TARGET_NAME      = $88    ; its first byte
ITEM_POINTER     = $7F
ITEM_SOURCE      = $15

; Arrays
ARRAY_POINTER    = $9B
DECLARING        = $10    ; bit 7: in DIM
DIMENSIONS       = $0F
ELEMENT_SIZE     = $99
FACTOR           = $13    ; a pair

; The string collector. It may run in the midst of most routines, so it has cells of its own.
HIGHEST_STRING   = $16    ; a pair
HIGHEST_OWNER    = $F6    ; a pair: its descriptor holds its address
HIGHEST_OFFSET   = $60    ; this many bytes after where that pair points
HIGHEST_LENGTH   = $18
SURVEY_END       = $13    ; a pair; FACTOR is never live across a collection

; Short-lived cells, never live across an expression
SCRATCH          = $0D
SCRATCH_2        = $0E
LIST_INDEX       = $89
KEYWORD_POINTER  = $13    ; a pair
KEYWORD_TOKEN    = $0F

STACK            = $0100
STACK_BASE       = $F8    ; S with no loop or subroutine open
FRAME_LIMIT      = $38    ; S may not be lower once a FOR or GOSUB frame is pushed,
EXPRESSION_LIMIT = $34    ; nor than this when an operand is begun

QUOTE            = $22
COMMA            = $2C
SEMICOLON        = $3B
