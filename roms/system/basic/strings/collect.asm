; The string collector.
;
; Strings have no back pointers, so each pass surveys every descriptor for the highest string
; not yet moved, and moves that one up. The survivors keep their order.

; ---- collect_strings (GARBAG, $E484)
; Out:   STRINGS_START as high as it can be; ARRAY_POINTER at ARRAYS_END
; Uses:  A, X, Y
#entry $E484 GARBAG
collect_strings:
    lda MEMORY_END + 1
    sta STRINGS_START + 1
    lda MEMORY_END
    sta STRINGS_START
.pass:
    jsr survey_strings
    ldy HIGHEST_LENGTH
    beq .done
    lda STRINGS_START
    sec
    sbc HIGHEST_LENGTH
    sta STRINGS_START
    bcs .byte
    dec STRINGS_START + 1
.byte:
    dey
    lda (HIGHEST_STRING),y
    sta (STRINGS_START),y
    tya
    bne .byte
    ldy HIGHEST_OFFSET
    lda STRINGS_START
    sta (HIGHEST_OWNER),y
    iny
    lda STRINGS_START + 1
    sta (HIGHEST_OWNER),y
    bne .pass                   ; always
.done:
    rts

#piece
; ---- survey_strings
; Finds the highest string that lies between the arrays and STRINGS_START.
; Out:   HIGHEST_LENGTH, 0 if there is none; HIGHEST_STRING, HIGHEST_OWNER, HIGHEST_OFFSET
survey_strings:
    lda ARRAYS_END
    sta HIGHEST_STRING
    lda ARRAYS_END + 1
    sta HIGHEST_STRING + 1
    ldx #0
    stx HIGHEST_LENGTH
    stx SURVEY_END + 1
    lda TEMPORARIES_END
    sta SURVEY_END
    lda #TEMPORARIES
    jsr survey_descriptors
    lda VARIABLES_START
    ldx VARIABLES_START + 1
.variable:
    sta ARRAY_POINTER
    stx ARRAY_POINTER + 1
    cpx ARRAYS_START + 1
    bcc .simple
    cmp ARRAYS_START
    bcs .arrays
.simple:
    jsr holds_strings
    bpl .next
    ldy #4
    jsr survey_descriptor
.next:
    ldx ARRAY_POINTER + 1
    lda ARRAY_POINTER
    clc
    adc #VARIABLE_SIZE
    bcc .variable
    inx
    bcs .variable               ; always
.arrays:
    jmp survey_arrays

#piece
; ---- survey_arrays
; The rest of survey_strings, from the array at X:A.
survey_arrays:
    jsr point_at_array
    bcs holds_strings.done
    jsr find_array_end
    sta SURVEY_END
    stx SURVEY_END + 1
    jsr holds_strings
    bpl .next
    jsr find_first_element
    jsr survey_descriptors
.next:
    lda SURVEY_END
    ldx SURVEY_END + 1
    bne survey_arrays           ; always

; ---- holds_strings
; Out:   N set if the name at ARRAY_POINTER is a string's
; Uses:  A, Y
holds_strings:
    ldy #0
    lda (ARRAY_POINTER),y
    eor #$80
    iny
    and (ARRAY_POINTER),y
.done:
    rts

#piece
; ---- survey_descriptors
; Surveys the descriptors from X:A up to SURVEY_END.
survey_descriptors:
    stx ARRAY_POINTER + 1
.next:
    sta ARRAY_POINTER
    cmp SURVEY_END
    bne .survey
    ldx ARRAY_POINTER + 1
    cpx SURVEY_END + 1
    beq survey_descriptor.done
.survey:
    ldy #2
    jsr survey_descriptor
    lda ARRAY_POINTER
    clc
    adc #3
    bcc .next
    inc ARRAY_POINTER + 1
    bcs .next                   ; always

; ---- survey_descriptor
; Notes a string if it is the highest so far. The page alone rules most of them out.
; In:    Y the offset from ARRAY_POINTER of the descriptor's last byte
; Uses:  A, X, Y
survey_descriptor:
    lda (ARRAY_POINTER),y
    cmp HIGHEST_STRING + 1
    bcc .done
    tax
    dey
    lda (ARRAY_POINTER),y
    cpx STRINGS_START + 1
    bcc .not_moved
    bne .done
    cmp STRINGS_START
    bcs .done
.not_moved:
    cpx HIGHEST_STRING + 1
    bne .higher
    cmp HIGHEST_STRING
    bcc .done
.higher:
    dey
    lda (ARRAY_POINTER),y
    beq .done
    sta HIGHEST_LENGTH
    iny
    lda (ARRAY_POINTER),y
    sta HIGHEST_STRING
    stx HIGHEST_STRING + 1
    sty HIGHEST_OFFSET
    lda ARRAY_POINTER
    sta HIGHEST_OWNER
    lda ARRAY_POINTER + 1
    sta HIGHEST_OWNER + 1
.done:
    rts
