; The names and signatures of GIMP 2.10's own procedures, so that one test drives both versions.
(define PRECISION-U8-GAMMA PRECISION-U8-NON-LINEAR)
(define PRECISION-U16-GAMMA PRECISION-U16-NON-LINEAR)
(define PRECISION-U32-GAMMA PRECISION-U32-NON-LINEAR)
(define PRECISION-HALF-GAMMA PRECISION-HALF-NON-LINEAR)
(define PRECISION-FLOAT-GAMMA PRECISION-FLOAT-NON-LINEAR)

(define gimp-drawable-width gimp-drawable-get-width)
(define gimp-drawable-height gimp-drawable-get-height)
(define gimp-drawable-offsets gimp-drawable-get-offsets)
(define gimp-gradient-delete gimp-resource-delete)
(define gimp-image-list gimp-get-images)
(define (gimp-layer-group-new image) (gimp-group-layer-new image "Group"))
(define (gimp-image-set-filename image name) (gimp-image-set-file image (string-append "/" name)))

(define layer-new gimp-layer-new)
(define (gimp-layer-new image width height type name opacity mode)
  (layer-new image name width height type opacity mode))

(define edit-copy gimp-edit-copy)
(define (gimp-edit-copy drawable) (edit-copy (vector drawable)))

(define xcf-load gimp-xcf-load)
(define xcf-save gimp-xcf-save)
(define (gimp-xcf-load mode path name) (xcf-load RUN-NONINTERACTIVE path))
(define (gimp-xcf-save mode image layer path name) (xcf-save RUN-NONINTERACTIVE image path))

(define png-load file-png-load)
(define tiff-load file-tiff-load)
(define (file-png-load mode path name) (png-load #:run-mode mode #:file path))
(define (file-tiff-load mode path name) (tiff-load #:run-mode mode #:file path))

; Script-Fu refuses an empty array, so a call without drawables must name its other arguments.
(define (allowing-none procedure . names)
  (define (named names values)
    (if (null? values) '() (cons (car names) (cons (car values) (named (cdr names) (cdr values))))))
  (lambda (mode image . rest)
    (apply procedure (if (and (pair? rest) (equal? (car rest) #()))
                         (named (cons #:run-mode (cons #:image names)) (cons mode (cons image (cdr rest))))
                         (cons mode (cons image rest))))))
(define plug-in-vkfractal (allowing-none plug-in-vkfractal #:settings ))
(define plug-in-vkfractal-view (allowing-none plug-in-vkfractal-view #:re #:im #:zoom #:iterations #:settings ))
(define plug-in-vkfractal-lowpoly (allowing-none plug-in-vkfractal-lowpoly #:settings ))
(define plug-in-vkfractal-get-settings (allowing-none plug-in-vkfractal-get-settings))
